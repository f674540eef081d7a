/** Fixes that are tied together, directly or through others. */
export class Ties {
  private readonly parents = new Map<number, number>();

  leaderOf(n: number): number {
    let leader = n;
    while (this.parents.has(leader)) leader = this.parents.get(leader) as number;
    for (let at = n; at !== leader; ) {
      const parent = this.parents.get(at) as number;
      this.parents.set(at, leader);
      at = parent;
    }
    return leader;
  }

  tie(members: readonly number[]): void {
    for (const n of members) {
      const [own, first] = [this.leaderOf(n), this.leaderOf(members[0] as number)];
      if (own !== first) this.parents.set(own, first);
    }
  }
}
