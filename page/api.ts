// Calls the page's server, and keeps the answers on screen up to date.
import { createContext } from 'preact';
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import type { Procedures } from '../src/app/web/procedures.ts';
import { messageOf } from '../src/core/errors.ts';

import { type Reply, resultOf } from '../src/core/rpc.ts';

export type Name = keyof Procedures;
export type Input<N extends Name> = Parameters<Procedures[N]>[0];
export type Output<N extends Name> = Awaited<ReturnType<Procedures[N]>>;

const UNREACHABLE = 'Remedy does not answer. Run `remedy ui` again, and open the address that it prints.';

export async function call<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  // Under the page's own no-referrer policy, a browser may send `Origin: null`.
  const request = { method: 'POST', body: JSON.stringify(input), referrerPolicy: 'strict-origin' } as const;
  const reply: Reply = await fetch(`api/${name}`, request)
    .then((response) => response.json())
    .catch(() => ({ error: UNREACHABLE }));
  return resultOf<never>(reply);
}

/** Changes whenever a campaign has moved on. */
export const Pulse = createContext('');

export interface Loaded<T> {
  value?: T;
  error?: string;
  /** Asks again, and resolves once the answer is on screen. */
  refresh(): Promise<void>;
}

/** The answer to a call. A `live` one is asked again at each pulse, and its last answer stays meanwhile. */
export function useCall<N extends Name>(name: N, input: Input<N>, live?: 'live'): Loaded<Output<N>> {
  const pulse = useContext(Pulse);
  const key = JSON.stringify([name, input]);
  const [answer, setAnswer] = useState<{ key: string; value?: Output<N>; error?: string }>();
  const [queue] = useState({ last: Promise.resolve(), key, asked: 0 });
  queue.key = key;
  // One call at a time: pulses that come faster than the answers must neither pile up nor starve the view.
  const ask = (mayBeSkipped: boolean): Promise<void> => {
    const turn = ++queue.asked;
    queue.last = queue.last.then(async () => {
      if (mayBeSkipped && turn < queue.asked) return;
      const result = await call(name, input).then(
        (value) => ({ value }),
        (error) => ({ error: messageOf(error) }),
      );
      if (queue.key === key) setAnswer({ key, ...result });
    });
    return queue.last;
  };
  useLayoutEffect(() => void ask(true), [key, live && pulse]);
  return { ...(answer?.key === key ? answer : {}), refresh: () => ask(false) };
}
