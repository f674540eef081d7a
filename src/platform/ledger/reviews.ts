// The table of plans that are reviewed on a branch.
import { type Review, type ReviewRecord, type ReviewState, required } from '../../core/index.ts';
import { Table } from './database.ts';

export class Reviews extends Table {
  private select(condition: string, ...values: string[]): Review[] {
    return this.database.parsed(`SELECT review FROM reviews WHERE ${condition} ORDER BY rowid`, ...values);
  }

  put(review: Review): Review {
    const sql = 'INSERT INTO reviews VALUES (?, ?, ?) ON CONFLICT (plan) DO UPDATE SET review = excluded.review';
    this.database.run(sql, review.plan, review.campaign, JSON.stringify(review));
    return review;
  }

  find(plan: string): Review | undefined {
    return this.select('plan = ?', plan)[0];
  }

  get(plan: string): Review {
    return required(this.find(plan), `The review of ${plan}`);
  }

  ofCampaign(campaign: string): Review[] {
    return this.select('campaign = ?', campaign);
  }

  ofCheckout(root: string): Review[] {
    return this.select('campaign IN (SELECT id FROM campaigns WHERE root = ?)', root);
  }

  update(plan: string, changes: Partial<ReviewRecord>): Review {
    return this.database.transaction(() => this.put({ ...this.get(plan), ...changes }));
  }

  /** Moves a review to another state, and drops what belonged to the last. */
  advance(plan: string, next: ReviewState): Review {
    return this.database.transaction(() => {
      const { published: _published, pull: _pull, openedAt: _openedAt, merge: _merge, ...kept } = this.get(plan);
      return this.put({ ...kept, ...next });
    });
  }
}
