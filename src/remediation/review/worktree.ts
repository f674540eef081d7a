// Makes, updates and removes the git worktree in which a campaign builds its branches.
import fs from 'node:fs';
import path from 'node:path';
import { StepError } from '../../core/index.ts';
import { Git } from '../../platform/git/git.ts';
import { runCommand } from '../../platform/process/command.ts';
import { configurationOf, record, type Step } from '../step.ts';
import { checkoutOf, worktreeOf } from './place.ts';

async function runSetup(step: Step, folder: string): Promise<void> {
  const { setup, commandTimeoutSeconds: timeoutSeconds } = configurationOf(step).settings;
  if (!setup) return;
  const { env, signal } = step;
  const options = { cwd: path.join(folder, setup.cwd), env, signal, timeoutSeconds };
  const { exitCode, ending, output } = await runCommand(setup.run, options);
  if (exitCode !== 0) throw new StepError(`The setup command \`${setup.run}\` ${ending}.\n${output}`.trimEnd());
  record(step, { type: 'set-up', summary: `\`${setup.run}\` prepared the worktree` });
}

/** Brings the campaign's worktree to exactly this commit, with its dependencies installed. */
export async function prepareWorktree(step: Step, commit: string): Promise<void> {
  const { ledger, home, campaign } = step;
  const folder = worktreeOf(home, campaign.id);
  const git = new Git(folder, step);
  const last = ledger.worktrees.get(campaign.id);
  const wanted = { commit, setup: configurationOf(step).settings.setup?.run, holder: step.plan };
  ledger.worktrees.set(campaign.id, {});
  // One that was left half changed may hold git's locks.
  const isUsable = last?.commit && fs.existsSync(path.join(folder, '.git'));
  if (isUsable) {
    await git.run(['checkout', '--quiet', '--force', '--detach', '--no-recurse-submodules', commit]);
  } else {
    await fs.promises.rm(folder, { recursive: true, force: true });
    const force = ['--quiet', '-f', '-f'];
    await new Git(checkoutOf(campaign), step).run(['worktree', 'add', ...force, '--detach', folder, commit]);
  }
  const removed = isUsable && (await git.run(['clean', '--force', '-d']));
  if (!isUsable || removed || last.commit !== commit || last.setup !== wanted.setup) {
    await runSetup(step, folder);
    // Plans bind the commit's own bytes, whatever an installer rewrote.
    if (wanted.setup) await git.run(['reset', '--quiet', '--hard']);
  }
  ledger.worktrees.set(campaign.id, wanted);
}

export async function removeWorktree({ home, campaign, env }: Step): Promise<void> {
  const folder = worktreeOf(home, campaign.id);
  if (!fs.existsSync(folder)) return;
  // The checkout may be gone, and git then has nothing to forget.
  await new Git(checkoutOf(campaign), { env }).run(['worktree', 'remove', '-f', '-f', folder]).catch(() => {});
  await fs.promises.rm(folder, { recursive: true, force: true });
}
