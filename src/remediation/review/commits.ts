// Makes the commits of a review's branch, and recognises them later.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { FileState, FixSet, PlanContent } from '../../core/index.ts';
import { compareText, counted, sameState, sha256 } from '../../core/index.ts';
import { code } from '../../core/text/markdown.ts';
import { render, resultingFiles } from '../../plans/render.ts';
import { withDependants } from '../../plans/selection.ts';
import type { Git } from '../../platform/git/git.ts';

type RuleOf = (n: number) => string;

export const SEAL = 'Remedy-Seal: ';
const NOBODY = { NAME: 'Remedy', EMAIL: 'remedy@localhost' };

/** Amending, rebasing or rewording a commit breaks its seal, so it tells Remedy's commits from anyone else's. */
const sealOf = (tree: string, parent: string, message: string): string =>
  SEAL + sha256(`${tree} ${parent} ${message}`).slice(0, 32);

/** Whether Remedy made this very commit, and so every commit of the branch below it. */
export async function isOwnCommit(git: Git, commit: string): Promise<boolean> {
  const [, tree = '', parent = '', message = '', seal] =
    /^tree (\w+)\nparent (\w+)\nauthor .*?\n\n(.*)\n\n([^\n]+)$/s.exec(await git.run(['cat-file', 'commit', commit])) ??
    [];
  return seal === sealOf(tree, parent, message);
}

/** The selection as it grows rule by rule. A fix that needs one of a later rule comes with that one. */
function* byRule(plan: PlanContent, selection: FixSet, ruleOf: RuleOf): Generator<[string, Set<number>]> {
  const fixes = plan.fixes.filter(({ n }) => selection.has(n));
  const ordered = fixes.toSorted((a, b) => (a.round ?? 0) - (b.round ?? 0) || compareText(ruleOf(a.n), ruleOf(b.n)));
  // A group lands whole, but its commits need not: each is only a view of the one change.
  const untied = fixes.map((fix) => ({ ...fix, group: undefined }));
  const later = new Set(selection);
  for (const [rule, own] of Map.groupBy(ordered, ({ n }) => ruleOf(n))) {
    for (const { n } of own) later.delete(n);
    const out = withDependants(untied, later);
    yield [rule, new Set([...selection].filter((n) => !out.has(n)))];
  }
}

function identityFor(git: Git): NodeJS.ProcessEnv {
  if (git.ask('config', 'user.email') && git.ask('config', 'user.name')) return {};
  const pairs = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(NOBODY).map(([part, value]) => [`GIT_${role}_${part}`, value]),
  );
  return Object.fromEntries(pairs);
}

/**
 * Makes one commit for each rule on top of `base`, and returns the last. They hold the plan's rendering, never what a
 * gate left in the worktree. An index and a folder of their own let git apply its line endings and filters.
 */
export async function commitByRule(
  git: Git,
  base: string,
  plan: PlanContent,
  fixes: FixSet,
  ruleOf: RuleOf,
): Promise<string> {
  await using folder = await fs.promises.mkdtempDisposable(path.join(os.tmpdir(), 'remedy-commit-'));
  const tree = path.join(folder.path, 'tree');
  const variables = {
    ...identityFor(git),
    GIT_DIR: await git.run(['rev-parse', '--absolute-git-dir']),
    GIT_WORK_TREE: tree,
    GIT_INDEX_FILE: path.join(folder.path, 'index'),
  };
  const run = (args: string[], input?: string): Promise<string> =>
    git.run(['-C', tree, '-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false', ...args], {
      variables,
      input,
    });
  fs.mkdirSync(tree);
  await run(['read-tree', base]);
  let parent = base;
  let committed = 0;
  let files = new Map<string, FileState | null>();
  for (const [rule, sofar] of byRule(plan, fixes, ruleOf)) {
    const next = resultingFiles(render(plan, sofar));
    const stateIn = (states: typeof next, file: string): FileState | null =>
      (states.has(file) ? states.get(file) : plan.files.get(file)) ?? null;
    const changed = [...new Set([...files.keys(), ...next.keys()])].filter(
      (file) => !sameState(stateIn(files, file), stateIn(next, file)),
    );
    if (!changed.length) continue;
    for (const file of changed) {
      const state = stateIn(next, file);
      const copy = path.join(tree, file);
      fs.rmSync(copy, { force: true });
      fs.mkdirSync(path.dirname(copy), { recursive: true });
      if (state) fs.writeFileSync(copy, state.bytes, { mode: state.mode });
    }
    await run(['update-index', '--add', '--remove', '-z', '--stdin'], `${changed.join('\0')}\0`);
    const written = await run(['write-tree']);
    const message = `Fix ${code(rule)}\n\n${counted(sofar.size - committed, 'fix')} in ${counted(changed.length, 'file')}.`;
    parent = await run(['commit-tree', '-p', parent, written], `${message}\n\n${sealOf(written, parent, message)}\n`);
    [committed, files] = [sofar.size, next];
  }
  return parent;
}
