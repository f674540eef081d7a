// The steps that are being retried, for `status` to show. They are kept outside the ledger, which may be what is failing.
import fs from 'node:fs';
import path from 'node:path';

/** A command stops following a step that has kept failing for this long. The engine goes on trying. */
const PATIENCE_MS = 5000;

export interface Retry {
  campaign: string;
  plan?: string;
  step: string;
  cause: string;
  /** When its first and its latest attempt failed. */
  since: string;
  at: string;
}

const fileIn = (home: string): string => path.join(home, 'retries.json');

export function saveRetries(home: string, retries: readonly Retry[]): void {
  fs.writeFileSync(`${fileIn(home)}.new`, JSON.stringify(retries));
  fs.renameSync(`${fileIn(home)}.new`, fileIn(home));
}

export function retriesOf(home: string, campaign: string): Retry[] {
  const text = fs.existsSync(fileIn(home)) && fs.readFileSync(fileIn(home), 'utf8');
  return (JSON.parse(text || '[]') as Retry[]).filter((retry) => retry.campaign === campaign);
}

export const hasLasted = ({ since, at }: Retry): boolean => Date.parse(at) - Date.parse(since) >= PATIENCE_MS;

export const isStalled = (home: string, campaign: string): boolean => retriesOf(home, campaign).some(hasLasted);
