// What the page shows in place of content: a notice, an empty state, or a call that has no answer yet.
import type { ComponentChildren } from 'preact';
import type { Loaded } from '../api.ts';
import { Sentence } from './text.tsx';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain';

export function Notice(props: { tone: Tone; children: ComponentChildren; actions?: ComponentChildren }) {
  const { tone, children, actions } = props;
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' || tone === 'warn' ? 'alert' : 'status'}>
      <div class="notice-text">{typeof children === 'string' ? <Sentence text={children} /> : children}</div>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** What stands in for an answer that is on its way, or that failed. */
export function Pending({ error, refresh }: Pick<Loaded<unknown>, 'error' | 'refresh'>) {
  if (!error)
    return (
      <p class="empty loading" role="status">
        Loading…
      </p>
    );
  return (
    <Empty title="This could not be loaded">
      <p role="alert">
        <Sentence text={error} />
      </p>
      <button type="button" onClick={refresh}>
        Try again
      </button>
    </Empty>
  );
}
