// Finds the packages around a handoff's target, and the commands that check it.
import { type Config, foldersAround, liesIn } from '../../core/index.ts';
import { joined } from '../../findings/docs/destinations.ts';
import type { Package, Snapshot } from '../../platform/files/snapshot.ts';
import { quoted } from '../../platform/scratch/placeholder.ts';

/** What all the handoffs of one look at a repository share. */
export type Survey = { snapshot: Snapshot; packages: Package[] };

export const shownPath = (path: string): string => path || '.';

/** The packages around a path, the nearest first. */
export const packagesAround = ({ packages }: Survey, path: string): Package[] =>
  packages.filter(({ folder }) => liesIn(folder, path)).sort((a, b) => b.folder.length - a.folder.length);

const CHECK_SCRIPTS = ['lint', 'typecheck', 'type-check', 'check', 'test'];
const MANAGERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const OTHER_PROJECTS = { 'Cargo.toml': 'cargo test', 'go.mod': 'go test ./...', 'pytest.ini': 'pytest' };

const inFolder = (folder: string, command: string): string => (folder ? `cd ${quoted(folder)} && ${command}` : command);

/** Commands to run at the root: the configured ones, and those that the nearest project around the target defines. */
export function checksFor(survey: Survey, config: Config, target: string): string[] {
  const nearest = (commands: Record<string, string>): [folder: string, command: string] | undefined =>
    [target, ...foldersAround(target)]
      .flatMap((folder) =>
        Object.entries(commands).flatMap(([file, command]): [string, string][] =>
          survey.snapshot.has(joined(folder, file) as string) ? [[folder, command]] : [],
        ),
      )
      .at(0);
  const manager = nearest(MANAGERS)?.[1] ?? 'npm';
  const around = packagesAround(survey, target);
  // In a monorepo, a package often lints itself and leaves its tests to the root.
  const scripts = CHECK_SCRIPTS.flatMap((name) => {
    const owner = around.find(({ scripts: defined }) => defined[name] && !defined[name].includes('no test specified'));
    return owner ? inFolder(owner.folder, `${manager} run ${name}`) : [];
  });
  const other = nearest(OTHER_PROJECTS);
  return [...new Set([...(config.gates ?? []), ...scripts, ...(other ? [inFolder(...other)] : [])])];
}
