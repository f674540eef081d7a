// A modal dialog, with a button that confirms.
import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  title: string;
  onClose(): void;
  /** The button that confirms, if there is something to confirm. */
  confirm?: { label: string; tone: 'primary' | 'danger'; disabled?: boolean; run(): void };
  children: ComponentChildren;
}

export function Dialog({ title, onClose, confirm, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (confirm?.disabled) return;
    dialog.current?.close();
    confirm?.run();
  };
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id={heading}>{title}</h2>
        {children}
        <div class="actions">
          {confirm && (
            // Not `disabled`: it could not hold the focus while the dialog loads.
            <button type="submit" class={confirm.tone} aria-disabled={!!confirm.disabled}>
              {confirm.label}
            </button>
          )}
          <button type="button" onClick={() => dialog.current?.close()}>
            {confirm ? 'Go back' : 'Close'}
          </button>
        </div>
      </form>
    </dialog>
  );
}
