// One group of fixes in the list, with its tick box.
import type { FixGroup } from '../../src/app/api/queries/groups.ts';
import { shapeText } from '../../src/core/model/grouping.ts';
import { counted, grouped, some } from '../../src/core/strings.ts';
import { type CardStore, useCard } from '../cards.ts';
import { InlineDiff, Shape } from '../parts/diff.tsx';
import { visible } from '../parts/text.tsx';
import { hasChange } from '../views/finding.tsx';
import { type Ticks, useTickedCount } from './ticks.ts';

export const GROUP_ROW_HEIGHT = 76;

export const groupText = ({ id, shape }: FixGroup): string => visible(shape ? shapeText(shape) : id);

export const GroupName = ({ group, isBrief }: { group: FixGroup; isBrief?: boolean }) =>
  group.shape ? <Shape parts={group.shape} isBrief={isBrief} /> : <span class="shape">{visible(group.id)}</span>;

export function TickBox(props: {
  label: string;
  ticks: Ticks;
  members: readonly number[];
  tabIndex?: number;
  onToggle(extend: boolean): void;
}) {
  const count = useTickedCount(props.ticks, props.members);
  const isAll = count > 0 && count === props.members.length;
  return (
    <label class="tick">
      <input
        type="checkbox"
        aria-label={props.label}
        tabIndex={props.tabIndex}
        checked={isAll}
        indeterminate={count > 0 && !isAll}
        onClick={(event) => props.onToggle(event.shiftKey)}
      />
    </label>
  );
}

interface Props {
  group: FixGroup;
  store: CardStore;
  ticks: Ticks;
  isCursor: boolean;
  onToggle(extend: boolean): void;
  onOpen(): void;
}

export function GroupRow({ group, store, ticks, isCursor, onToggle, onOpen }: Props) {
  const { members, rules, files, unsafe } = group;
  const { card, error } = useCard(store, members[0] as number);
  const tabIndex = isCursor ? 0 : -1;
  return (
    <>
      <TickBox
        label={`Select ${groupText(group)}`}
        ticks={ticks}
        members={members}
        tabIndex={tabIndex}
        onToggle={onToggle}
      />
      <button type="button" class="row-body group" tabIndex={tabIndex} onClick={onOpen}>
        <GroupName group={group} isBrief />
        <b class="count">{grouped(members.length)}</b>
        <span class="sample">
          {card ? (
            hasChange(card) ? (
              <InlineDiff files={card.files} lead={18} isSample />
            ) : (
              <span class="inline muted">{visible(card.message)}</span>
            )
          ) : (
            <span class={error ? 'inline muted' : 'placeholder'}>{error}</span>
          )}
        </span>
        <span class="about">
          {unsafe > 0 && <span class="caution">{grouped(unsafe)} unsafe · </span>}
          {counted(files, 'file')} · {visible(some(rules, 2))}
        </span>
      </button>
    </>
  );
}
