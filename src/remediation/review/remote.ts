// Reads and pushes branches on a campaign's remote.
import { BRANCH_PREFIX, type ForgeAddress, InputError, type ReviewTarget, SetupError } from '../../core/index.ts';
import type { Forge } from '../../platform/forges/forge.ts';
import { connectForge, locateForge, tokenFor } from '../../platform/forges/locate.ts';
import { Git, type Shell } from '../../platform/git/git.ts';
import { configurationOf, type Step } from '../step.ts';
import { checkoutOf } from './place.ts';

type Context = Pick<Step, 'ledger' | 'home' | 'campaign'> & Shell;

const OBJECT_NAME = /^[0-9a-f]{40,64}$/;

/** Lets git use the token on that forge alone. It goes in the environment, since a command line is public. */
export function credentialsFor(address: ForgeAddress, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const header = `Authorization: Basic ${btoa(`x-access-token:${tokenFor(address, env)}`)}`;
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const variables: NodeJS.ProcessEnv = { GIT_CONFIG_COUNT: String(first + 2) };
  // The empty value drops the header that a CI runner's checkout has stored.
  ['', header].forEach((value, index) => {
    variables[`GIT_CONFIG_KEY_${first + index}`] = `http.${address.site}/.extraHeader`;
    variables[`GIT_CONFIG_VALUE_${first + index}`] = value;
  });
  return variables;
}

function localDefaultBranch(git: Git, remote: string): string {
  const remotes = git.ask('symbolic-ref', `refs/remotes/${remote}/HEAD`);
  const ofRemote = remotes?.slice(`refs/remotes/${remote}/`.length);
  const current = git.ask('branch', '--show-current');
  const candidates = [ofRemote, git.ask('config', 'init.defaultBranch'), 'main', 'master', current];
  for (const name of candidates) if (name && git.commitOf(`refs/heads/${name}`)) return name;
  throw new InputError('Review mode cannot tell which branch is the default one. Check it out first.');
}

async function findReviewTarget(step: Context, git: Git): Promise<ReviewTarget> {
  const { forge: kind, remote: stated } = configurationOf(step).options;
  if (!git.commitOf('HEAD')) throw new InputError('Review mode needs a git repository with a commit');
  if (git.ask('rev-parse', '--is-shallow-repository') === 'true')
    throw new InputError('Review mode needs the whole history. Run `git fetch --unshallow` first.');
  const remote = stated ?? 'origin';
  const url = git.ask('config', `remote.${remote}.url`);
  if (!url && (stated || (kind && kind !== 'none')))
    throw new InputError(`The repository has no remote named ${remote}`);
  const address = url && kind !== 'none' ? await locateForge(url, kind, step.env) : undefined;
  const defaultBranch = address
    ? await (await connectForge(address, step)).defaultBranch()
    : localDefaultBranch(git, remote);
  if (defaultBranch.startsWith(BRANCH_PREFIX))
    throw new InputError(`The default branch, ${defaultBranch}, lies among Remedy's own`);
  return { defaultBranch, forge: address && { ...address, remote }, isProtected: false };
}

/** A campaign's repository with its forge, for one step: where branches are read and pushed. */
export class ReviewRemote {
  private readonly step: Context;
  readonly git: Git;
  readonly reviewTarget: ReviewTarget;
  readonly forge: Forge | undefined;
  private account?: Promise<string>;

  private constructor(step: Context, git: Git, reviewTarget: ReviewTarget, forge: Forge | undefined) {
    this.step = step;
    this.git = git;
    this.reviewTarget = reviewTarget;
    this.forge = forge;
  }

  static async of(step: Context): Promise<ReviewRemote> {
    const { ledger, campaign } = step;
    const git = new Git(checkoutOf(campaign), step);
    const known = ledger.reviewTargets.get(campaign.id);
    const reviewTarget = known ?? (await findReviewTarget(step, git));
    if (!known) ledger.reviewTargets.set(campaign.id, reviewTarget);
    const forge = reviewTarget.forge && (await connectForge(reviewTarget.forge, step));
    return new ReviewRemote(step, git, reviewTarget, forge);
  }

  get defaultBranch(): string {
    return this.reviewTarget.defaultBranch;
  }

  /** Remedy's own account on the forge. */
  async self(): Promise<string | undefined> {
    this.account ??= this.forge?.self();
    return this.account;
  }

  /** Looks again whether a branch can reach the default one without a person, and records the answer. */
  async checkProtection(): Promise<boolean> {
    const { ledger, campaign } = this.step;
    this.reviewTarget.isProtected = (await this.forge?.requiresReview(this.reviewTarget.defaultBranch)) ?? true;
    ledger.reviewTargets.set(campaign.id, this.reviewTarget);
    return this.reviewTarget.isProtected;
  }

  private onRemote(command: string[], ...refs: string[]): Promise<string> {
    const { forge } = this.reviewTarget;
    if (!forge) throw new SetupError(`The repository lacks ${refs.join(', ')}`);
    return this.git.run([...command, '--', forge.remote, ...refs], { variables: credentialsFor(forge, this.step.env) });
  }

  /** Makes sure that the repository has a commit of the forge's. No ref of the user's moves. */
  async fetch(commit: string): Promise<string> {
    if (!OBJECT_NAME.test(commit)) throw new SetupError('The forge named something other than a commit');
    const alone = ['--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
    if (!this.git.commitOf(commit)) await this.onRemote(['fetch', '--quiet', ...alone], commit);
    return commit;
  }

  /** A branch's last commit where the reviews take place. */
  async tipOf(branch: string): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`;
    if (!this.forge) return this.git.commitOf(ref);
    const lines = (await this.onRemote(['ls-remote'], ref)).split('\n').map((line) => line.split('\t'));
    const [commit] = lines.find(([, name]) => name === ref) ?? [];
    return commit && this.fetch(commit);
  }

  async base(): Promise<string> {
    const tip = await this.tipOf(this.reviewTarget.defaultBranch);
    if (!tip) throw new InputError(`The default branch, ${this.reviewTarget.defaultBranch}, has no commit`);
    return tip;
  }

  /** It fails unless the forge's branch is still at `expected`, or with none, still absent. */
  async push(branch: string, commit: string, expected = ''): Promise<void> {
    const ref = `refs/heads/${branch}`;
    const alone = ['--no-verify', '--no-follow-tags', '--no-recurse-submodules'];
    await this.onRemote(['push', '--quiet', ...alone, `--force-with-lease=${ref}:${expected}`], `${commit}:${ref}`);
  }
}
