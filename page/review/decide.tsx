// The dialog that confirms an approval or a rejection, and sends it.
import { useState } from 'preact/hooks';
import type { Preview } from '../../src/app/api/queries/groups.ts';
import type { RejectionReason } from '../../src/core/model/decision.ts';
import { counted, grouped } from '../../src/core/strings.ts';
import { call, useCall } from '../api.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Pending } from '../parts/states.tsx';
import { visible } from '../parts/text.tsx';

/** A decision being made. It holds the token and the fixes that were on screen when it was begun. */
export type Intent = { kind: 'approve' | 'reject'; plan: string; numbers: number[] };

type Props = { intent: Intent; onClose(): void; onDecide(started: Promise<{ job: number }>): void };

const REASONS: Record<RejectionReason, [label: string, effect: string]> = {
  'wrong-fix': ['The fix is wrong', 'The finding stays open, and another fix for it can be offered.'],
  'not-a-divergence': ['The finding is mistaken', 'It is not offered again.'],
  'code-should-change': ['The code should change instead', 'It is not offered again.'],
  'out-of-scope': ['It is out of scope', 'It is not offered again.'],
};

const SHOWN_RULES = 5;

const sumOf = (counts: Preview['chosen']): number => counts.reduce((sum, [, count]) => sum + count, 0);
const byRule = (counts: Preview['chosen']): string => {
  const rest = counts.slice(SHOWN_RULES);
  const named = counts.slice(0, SHOWN_RULES).map(([rule, count]) => `${grouped(count)} ${rule}`);
  const others = rest.length ? ` and ${grouped(sumOf(rest))} of ${counted(rest.length, 'other rule')}` : '';
  return visible(named.join(', ')) + others;
};

function Approve({ intent: { plan, numbers }, onClose, onDecide }: Props) {
  const preview = useCall('preview', { plan, numbers });
  const [takesUnsafe, setTakesUnsafe] = useState(false);
  const reach = preview.value;
  const confirm = {
    label: reach ? `Approve ${counted(sumOf(reach.chosen) + sumOf(reach.needed), 'fix')}` : 'Approve',
    tone: 'primary' as const,
    disabled: !reach || (reach.unsafe > 0 && !takesUnsafe),
    run: () => onDecide(call('approve', { plan, numbers, unsafe: takesUnsafe })),
  };
  return (
    <Dialog title="Sign an approval" onClose={onClose} confirm={confirm}>
      {reach ? (
        <dl class="facts">
          <dt>Chosen</dt>
          <dd>{byRule(reach.chosen)}</dd>
          {reach.needed.length > 0 && (
            <>
              <dt>Also needed</dt>
              <dd class="caution">They cannot land without {byRule(reach.needed)}.</dd>
            </>
          )}
          <dt>Writes</dt>
          <dd>
            {counted(reach.files, 'file')}
            {reach.quorum > 1 && `, once ${reach.quorum} people have approved`}
          </dd>
          <dt>Gates</dt>
          <dd>
            {reach.gates.length
              ? reach.gates.map((gate) => (
                  <p key={gate}>
                    <code>{visible(gate)}</code>
                  </p>
                ))
              : 'None is set, so nothing tests the result.'}
          </dd>
          <dt>Plan</dt>
          <dd>
            <code>{plan}</code>
          </dd>
          {reach.unsafe > 0 && (
            <>
              <dt>Unsafe</dt>
              <dd>
                <label class="caution">
                  <input type="checkbox" checked={takesUnsafe} onChange={() => setTakesUnsafe(!takesUnsafe)} /> Take{' '}
                  {counted(reach.unsafe, 'unsafe fix')} too
                </label>
              </dd>
            </>
          )}
        </dl>
      ) : (
        <Pending {...preview} />
      )}
    </Dialog>
  );
}

function Reject({ intent: { plan, numbers }, onClose, onDecide }: Props) {
  const preview = useCall('preview', { plan, numbers });
  const [reason, setReason] = useState<RejectionReason>('wrong-fix');
  const reach = preview.value;
  const run = () => onDecide(call('reject', { plan, numbers, reason, correctionsOnly: reason === 'wrong-fix' }));
  const confirm = { label: `Reject ${counted(numbers.length, 'fix')}`, tone: 'danger' as const, disabled: !reach, run };
  return (
    <Dialog title="Sign a rejection" onClose={onClose} confirm={confirm}>
      {reach ? <p>{byRule(reach.chosen)}. Later campaigns remember it.</p> : <Pending {...preview} />}
      {!!reach?.dependent.length && (
        <p class="caution">These need them, and leave the plan too: {byRule(reach.dependent)}.</p>
      )}
      <fieldset>
        <legend>Reason</legend>
        {Object.entries(REASONS).map(([value, [label, effect]]) => (
          <label key={value} class="choice">
            <input
              type="radio"
              name="reason"
              checked={value === reason}
              onChange={() => setReason(value as RejectionReason)}
            />
            <span>
              {label}
              <small>{effect}</small>
            </span>
          </label>
        ))}
      </fieldset>
    </Dialog>
  );
}

export const Decide = (props: Props) =>
  props.intent.kind === 'approve' ? <Approve {...props} /> : <Reject {...props} />;
