// Runs the checks outside any campaign, and fails only on what is new since a revision.
import path from 'node:path';
import type { Baseline, Config, ShownFinding } from '../../../core/index.ts';
import { BUILT_IN, builtInDelta } from '../../../findings/checks/built-in.ts';
import { CheckFailure } from '../../../findings/checks/check.ts';
import { withChecks } from '../../../findings/checks/configured.ts';
import { type Delta, vetoing } from '../../../findings/checks/delta.ts';
import { shown } from '../../../findings/checks/failure.ts';
import { redact } from '../../../findings/checks/secrets.ts';
import { type ChangesSince, changesSinceRevision } from '../../../findings/checks/since.ts';
import { resultingFiles } from '../../../plans/render.ts';
import { configure } from '../../../platform/settings/settings.ts';
import type { Project } from '../project.ts';

/** Each option but `since` takes the place of its twin in remedy.config.json. */
export interface CheckOptions extends Pick<Config, 'checks' | 'scanners' | 'docs' | 'baseline' | 'setup' | 'timeout'> {
  since: string;
  signal?: AbortSignal;
}

export interface CheckOutcome {
  check: string;
  /** Why it gave no verdict, which fails the whole. */
  failure?: string;
  /** How many of its findings fail the whole. */
  errors: number;
  introduced: ShownFinding[];
  legacy: ShownFinding[];
  legacyCount: number;
  resolved: ShownFinding[];
}

export interface CheckReport extends Pick<ChangesSince, 'commit' | 'skipped'> {
  passed: boolean;
  baseline: Baseline;
  changedFiles: number;
  checks: CheckOutcome[];
}

async function outcomeOf(check: string, baseline: Baseline, deltaOf: () => Promise<Delta>): Promise<CheckOutcome> {
  try {
    const delta = await deltaOf();
    const { introduced, legacy, resolved } = delta;
    const findings = { introduced: introduced.map(shown), legacy: legacy.map(shown), resolved: resolved.map(shown) };
    return { check, errors: vetoing(delta, baseline).length, ...findings, legacyCount: legacy.length };
  } catch (error) {
    if (!(error instanceof CheckFailure)) throw error;
    const failure = redact(error.message);
    return { check, failure, errors: 0, introduced: [], legacy: [], legacyCount: 0, resolved: [] };
  }
}

/** Compares every check's findings on the checkout with those at a revision. It writes nothing there and starts no engine. */
export async function check(project: Project, { since, signal, ...flags }: CheckOptions): Promise<CheckReport> {
  const { home, root, env, ledger } = project;
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined));
  const { commit, changes, skipped } = changesSinceRevision(root, since);
  const directory = path.relative(root, project.directory);
  // The audit, too, must compare with that commit.
  const { settings } = configure(home, root, { directory, flags: { ...given, since: commit } });
  const { baseline } = settings;
  const now = resultingFiles(changes);
  const old = new Map(changes.map((change) => [change.path, change.before]));
  const base = new Map([...now.keys()].map((file) => [file, old.get(file) ?? null]));

  const checks = [await outcomeOf(BUILT_IN, baseline, () => builtInDelta(changes))];
  const context = { home, root, env, signal, cache: ledger.cache, settings, base, changed: [...now.keys()] };
  await withChecks(context, async (configured) => {
    for (const each of configured) {
      project.notify(`Running the ${each.label}`);
      checks.push(await outcomeOf(each.label, baseline, () => each.delta(now, changes)));
    }
  });
  const passed = checks.every(({ errors, failure }) => !errors && failure === undefined);
  return { passed, commit, baseline, changedFiles: changes.length, skipped, checks };
}
