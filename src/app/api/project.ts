// Opens the repository and the ledger that the API's calls work on.
import fs from 'node:fs';
import path from 'node:path';
import { InputError, planNameOf } from '../../core/index.ts';
import { excludeOldEngine } from '../../engine/launcher.ts';
import { findRoot } from '../../platform/files/tree.ts';
import type { Campaign } from '../../platform/ledger/campaigns.ts';
import { type Ledger, openLedger } from '../../platform/ledger/ledger.ts';
import { openHome } from '../../platform/settings/home.ts';

export interface ProjectOptions {
  /** A folder in the repository. The working directory by default. */
  directory?: string;
  /** Holds REMEDY_HOME and TEMPORAL_ADDRESS, and is what gates run in. This process's by default. */
  env?: NodeJS.ProcessEnv;
  /** Called with each event while a call follows a campaign, and with notices about set-up. */
  onProgress?: (event: { type: string; summary: string; data?: Record<string, unknown> }) => void;
}

/** A repository with the ledger that holds its campaigns. Every call of the API takes one. */
export class Project {
  readonly directory: string;
  readonly root: string;
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
  readonly ledger: Ledger;
  readonly onProgress: NonNullable<ProjectOptions['onProgress']>;

  constructor({ directory = '.', env = process.env, onProgress = () => {} }: ProjectOptions = {}) {
    if (!fs.statSync(directory, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${directory} is not a folder`);
    this.directory = fs.realpathSync.native(directory);
    this.root = findRoot(this.directory);
    this.home = openHome(env);
    this.env = env;
    this.onProgress = onProgress;
    this.ledger = openLedger(this.home, { excludeEngine: () => excludeOldEngine(this.home, env) });
  }

  notify = (summary: string): void => this.onProgress({ type: 'notice', summary });

  /**
   * The named campaign, or this repository's latest. A plan's name or token stands for its campaign.
   * Once an undo has ended, the campaign that it undid tells the story.
   */
  campaign(id?: string): Campaign {
    const { campaigns, plans } = this.ledger;
    const campaign =
      id === undefined
        ? campaigns.ofCheckout(this.root).find(({ request, end }) => !(request.undo && end))
        : campaigns.find(plans.findHead(planNameOf(id))?.campaign ?? id);
    if (campaign) return campaign;
    if (id !== undefined) throw new InputError(`There is no campaign ${id}`);
    throw new InputError(`${this.root} has no campaign yet. Start one with \`remedy run\`.`);
  }

  /** Paths and globs as typed in this folder, made relative to the repository's root. */
  fromRoot(patterns: readonly string[] | undefined): string[] | undefined {
    return patterns?.map((pattern) => path.relative(this.root, path.resolve(this.directory, pattern)) || '.');
  }

  close(): void {
    this.ledger.close();
  }
}
