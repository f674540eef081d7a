// A list of any length. Only the rows in view exist.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const SPARE_ROWS = 12;
// Browsers cap an element's height. A longer list is scrolled at more than a row for each row's height.
const TALLEST_PX = 15_000_000;

interface Props {
  label: string;
  count: number;
  rowHeight: number;
  cursor: number;
  /** Whether the keys move this list's cursor. */
  isActive: boolean;
  children: (index: number) => ComponentChildren;
}

export function Rows({ label, count, rowHeight, cursor, isActive, children }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ top: 0, height: innerHeight });
  const whole = count * rowHeight;
  const height = Math.min(whole, TALLEST_PX);
  const scale = height < whole ? (whole - view.height) / (height - view.height) : 1;
  const measure = (): void => {
    const element = scroller.current;
    if (element?.clientHeight) setView({ top: element.scrollTop, height: element.clientHeight });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.clientHeight) return;
    const highest = cursor * rowHeight;
    const lowest = (cursor + 1) * rowHeight - element.clientHeight;
    element.scrollTop = Math.min(highest / scale, Math.max(lowest / scale, element.scrollTop));
    measure();
  }, [cursor, rowHeight]);

  const first = Math.max(0, Math.floor((view.top * scale) / rowHeight) - SPARE_ROWS);
  const end = Math.min(count, first + Math.ceil(view.height / rowHeight) + 2 * SPARE_ROWS);
  const isCursorShown = cursor >= first && cursor < end;
  // The focus follows the cursor, so that a screen reader does too. It is never taken from another control.
  useLayoutEffect(() => {
    if (isActive && document.activeElement?.matches('body, .row *'))
      scroller.current?.querySelector<HTMLElement>('[aria-current=true] .row-body')?.focus({ preventScroll: true });
  }, [cursor, isActive, isCursorShown]);

  return (
    <div class={`rows${isActive ? ' active' : ''}`} ref={scroller} onScroll={measure}>
      <ul aria-label={label} style={{ height: `${height}px` }}>
        {Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset).map((index) => (
          <li
            key={index}
            class="row"
            aria-current={index === cursor}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ height: `${rowHeight}px`, top: `${index * rowHeight - view.top * (scale - 1)}px` }}
          >
            {children(index)}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The style sheet then shows one pane at a time. */
export const isNarrow = (): boolean => matchMedia('(width < 800px)').matches;
