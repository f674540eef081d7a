// The page's keyboard shortcuts.
import { useLayoutEffect, useRef } from 'preact/hooks';

export type Keys = Record<string, () => void>;

const PAGE_ROWS = 10;

/** Shortcuts for the whole page. They rest while a dialog is open, and leave a control the keys that it uses. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const target = event.target as Element;
      const isPress = event.key === 'Enter' || event.key === ' ';
      const isTaken =
        target.matches('input[type=search], select') ||
        (isPress && target.matches('a, button:not(.row-body), input, summary'));
      if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
      if (!Object.hasOwn(latest.current, event.key) || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      latest.current[event.key]?.();
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}

/** The keys that move a cursor through a list. */
export function cursorKeys(count: number, setCursor: (move: (cursor: number) => number) => void): Keys {
  const by = (rows: number) => () => setCursor((cursor) => Math.max(0, Math.min(count - 1, cursor + rows)));
  const pages = { PageDown: by(PAGE_ROWS), PageUp: by(-PAGE_ROWS), End: by(count), Home: by(-count) };
  return { j: by(1), k: by(-1), ArrowDown: by(1), ArrowUp: by(-1), ...pages };
}
