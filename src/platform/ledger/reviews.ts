import { required } from '../../core/collections.ts';
import type { Review } from '../../core/model/review.ts';
import type { Database } from './database.ts';

export class Reviews {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  private select(condition: string, ...values: string[]): Review[] {
    return this.database
      .all<{ review: string }>(`SELECT review FROM reviews WHERE ${condition} ORDER BY rowid`, ...values)
      .map(({ review }) => JSON.parse(review) as Review);
  }

  add(review: Review): void {
    this.database.run('INSERT INTO reviews VALUES (?, ?, ?)', review.plan, review.campaign, JSON.stringify(review));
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

  update(plan: string, changes: Partial<Review>): Review {
    return this.database.transaction(() => {
      const review = { ...this.get(plan), ...changes };
      this.database.run('UPDATE reviews SET review = ? WHERE plan = ?', JSON.stringify(review), plan);
      return review;
    });
  }
}
