// Fetches the cards that are on screen. One request is out at a time, so a fast scroll skips what it passed.
import { useContext, useLayoutEffect, useMemo, useReducer } from 'preact/hooks';
import type { Card } from '../src/app/api/queries/cards.ts';
import { messageOf } from '../src/core/errors.ts';
import { call, Pulse } from './api.ts';

const CARDS_AT_ONCE = 100;
const CARDS_KEPT = 5000;

export class CardStore {
  private readonly of: string;
  private readonly cards = new Map<number, { card?: Card; error?: string; version: string }>();
  private readonly watchers = new Set<{ n: number; update: () => void }>();
  private isFetching = false;
  private version = '';

  constructor(of: string) {
    this.of = of;
  }

  get(n: number): { card?: Card; error?: string } {
    return this.cards.get(n) ?? {};
  }

  /** Cards of another version are shown until their successors arrive. */
  refresh(version: string): void {
    this.version = version;
    void this.fetch();
  }

  watch(n: number, update: () => void): () => void {
    const watcher = { n, update };
    this.watchers.add(watcher);
    void this.fetch();
    return () => this.watchers.delete(watcher);
  }

  private async fetch(): Promise<void> {
    if (this.isFetching) return;
    this.isFetching = true;
    // The other rows of this frame join first.
    await Promise.resolve();
    for (let numbers = this.missing(); numbers.length; numbers = this.missing()) {
      const { version } = this;
      if (this.cards.size > CARDS_KEPT) this.forgetUnwatched();
      try {
        const cards = new Map((await call('cards', { of: this.of, numbers })).map((card) => [card.n, card]));
        for (const n of numbers) this.cards.set(n, { card: cards.get(n), version });
      } catch (error) {
        for (const n of numbers) this.cards.set(n, { error: messageOf(error), version });
      }
      for (const { n, update } of this.watchers) if (numbers.includes(n)) update();
    }
    this.isFetching = false;
  }

  private watched(): Set<number> {
    return new Set(Array.from(this.watchers, ({ n }) => n));
  }

  private missing(): number[] {
    return [...this.watched()].filter((n) => this.cards.get(n)?.version !== this.version).slice(0, CARDS_AT_ONCE);
  }

  private forgetUnwatched(): void {
    const watched = this.watched();
    for (const n of this.cards.keys()) if (!watched.has(n)) this.cards.delete(n);
  }
}

/** @param of a campaign, or a plan's token */
export function useCardStore(of: string): CardStore {
  const store = useMemo(() => new CardStore(of), [of]);
  const pulse = useContext(Pulse);
  useLayoutEffect(() => store.refresh(pulse), [store, pulse]);
  return store;
}

export function useCard(store: CardStore, n: number): { card?: Card; error?: string } {
  const [, update] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => store.watch(n, update), [store, n]);
  return store.get(n);
}
