// The dialog that lists the keyboard shortcuts.
import { Dialog } from '../parts/dialog.tsx';

const SHORTCUTS: [keys: string[], effect: string][] = [
  [['j', 'k'], 'Next or previous row. The arrows, Home and End work too'],
  [['l', 'h'], "Into a group's fixes, and back"],
  [['x'], 'Select the row. Shift and a click selects a range'],
  [['*'], 'Select every group that is listed, or none'],
  [['a'], 'Approve the selection, or else the row'],
  [['r'], 'Reject the selection, or else the row'],
  [['g'], 'Group by something else'],
  [['/'], 'Filter the groups'],
];

export function Shortcuts({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="facts">
        {SHORTCUTS.map(([keys, effect]) => (
          <>
            <dt>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{effect}</dd>
          </>
        ))}
      </dl>
    </Dialog>
  );
}
