// The three panes of a review: the groups, their fixes, and one fix in full.
import { useMemo } from 'preact/hooks';
import type { FixGroup } from '../../src/app/api/queries/groups.ts';
import { counted } from '../../src/core/strings.ts';
import { useCardStore } from '../cards.ts';
import { cursorKeys, useKeys } from '../keys.ts';
import { isNarrow, Rows } from '../parts/rows.tsx';
import { FINDING_ROW_HEIGHT, FindingDetail, FindingRow } from '../views/finding.tsx';
import type { Intent } from './decide.tsx';
import { GROUP_ROW_HEIGHT, GroupName, GroupRow, TickBox } from './group-row.tsx';
import { reach, type Ticks } from './ticks.ts';

/** Where the reviewer is. It outlives a version of the plan, so that a decision does not lose the place. */
export type Place = { pane: 'groups' | 'fixes' | 'detail'; group: number; fix: number };

export const START: Place = { pane: 'groups', group: 0, fix: 0 };

interface Props {
  campaign: string;
  plan: string;
  /** At least one. */
  groups: readonly FixGroup[];
  noun: string;
  ticks: Ticks;
  place: Place;
  setPlace(move: (place: Place) => Place): void;
  /** Absent while nothing can be decided. */
  decide?: (kind: Intent['kind'], numbers: readonly number[]) => void;
}

export function DecideButtons(props: Pick<Props, 'decide'> & { numbers: readonly number[]; what: string }) {
  const { decide, numbers, what } = props;
  const disabled = !decide || !numbers.length;
  return (
    <>
      <button type="button" disabled={disabled} onClick={() => decide?.('reject', numbers)}>
        Reject {what}
      </button>
      <button type="button" class="primary" disabled={disabled} onClick={() => decide?.('approve', numbers)}>
        Approve {what}
      </button>
    </>
  );
}

export function Panes({ campaign, plan, groups, noun, ticks, place, setPlace, decide }: Props) {
  const store = useCardStore(plan);
  const all = useMemo(() => groups.flatMap(({ members }) => members), [groups]);
  const groupAt = Math.min(place.group, groups.length - 1);
  const group = groups[groupAt] as FixGroup;
  const { members } = group;
  const fixAt = Math.min(place.fix, members.length - 1);
  const n = members[fixAt] as number;
  const isInGroups = place.pane === 'groups';
  const go = (changes: Partial<Place>): void => setPlace((last) => ({ ...last, ...changes }));

  const atCursor = isInGroups ? members : [n];
  const target = (): readonly number[] => (ticks.numbers.size ? [...ticks.numbers] : atCursor);
  const toggle = () => ticks.toggle(atCursor);
  const enter = () => go({ pane: 'fixes' });
  const leave = () => go({ pane: 'groups' });
  useKeys({
    ...(isInGroups
      ? cursorKeys(groups.length, (move) => go({ group: move(groupAt), fix: 0 }))
      : cursorKeys(members.length, (move) => go({ fix: move(fixAt) }))),
    ...{ l: enter, ArrowRight: enter, h: leave, ArrowLeft: leave, Escape: leave, x: toggle, ' ': toggle },
    Enter: () => go({ pane: isInGroups ? 'fixes' : 'detail' }),
    '*': () => ticks.toggle(all),
    a: () => decide?.('approve', target()),
    r: () => decide?.('reject', target()),
  });

  return (
    <div class="panes grouped" data-pane={place.pane} style={{ '--list': `${members.length * FINDING_ROW_HEIGHT}px` }}>
      <section class="pane groups">
        <header>
          <TickBox label="Select every group" ticks={ticks} members={all} onToggle={() => ticks.toggle(all)} />
          <h2>
            {counted(all.length, 'fix')} <span class="muted">in {counted(groups.length, noun)}</span>
          </h2>
        </header>
        <Rows label="Groups" count={groups.length} rowHeight={GROUP_ROW_HEIGHT} cursor={groupAt} isActive={isInGroups}>
          {(index) => (
            <GroupRow
              group={groups[index] as FixGroup}
              store={store}
              ticks={ticks}
              isCursor={index === groupAt}
              onToggle={(extend) => {
                ticks.toggle(reach(groups, groupAt, index, extend).flatMap((each) => each.members));
                go({ group: index, fix: 0, pane: 'groups' });
              }}
              onOpen={() => go({ group: index, fix: 0, pane: isNarrow() ? 'fixes' : 'groups' })}
            />
          )}
        </Rows>
      </section>
      <section class="pane fixes">
        <header>
          <button type="button" class="back" onClick={leave}>
            ← Groups
          </button>
          <h2>
            <GroupName group={group} />
          </h2>
          <span class="muted size">{counted(members.length, 'fix')}</span>
          <div class="actions">
            <DecideButtons decide={decide} numbers={members} what="group" />
          </div>
        </header>
        <Rows
          key={group.id}
          label="Fixes"
          count={members.length}
          rowHeight={FINDING_ROW_HEIGHT}
          cursor={fixAt}
          isActive={!isInGroups}
        >
          {(index) => (
            <FindingRow
              store={store}
              n={members[index] as number}
              isCursor={index === fixAt}
              onOpen={() => go({ fix: index, pane: 'detail' })}
              tick={{
                isOn: ticks.numbers.has(members[index] as number),
                toggle: (extend) => {
                  ticks.toggle(reach(members, fixAt, index, extend));
                  go({ fix: index, pane: 'fixes' });
                },
              }}
            />
          )}
        </Rows>
      </section>
      <FindingDetail
        store={store}
        campaign={campaign}
        n={n}
        onBack={enter}
        actions={<DecideButtons decide={decide} numbers={[n]} what="fix" />}
      />
    </div>
  );
}
