// Flags the fixes that a reviewer should look at twice.
import { type Caution, counted, type FileFindings, type Finding, type Fix, numbersOf, some } from '../../core/index.ts';
import { pathsOf } from '../../plans/render.ts';
import { uncommittedFiles } from '../../platform/git/queries.ts';

const named = (...patterns: string[]): RegExp => new RegExp(`(^|/)(${patterns.join('|')})$`, 'i');

/** Files that decide what a gate checks, so that a fix to one can disarm it. */
const KINDS: [Caution, RegExp][] = [
  [
    'test',
    /(^|\/)specs?\/(?!.*\.md$)|(^|\/)(tests?|e2e|__tests__|__snapshots__|__mocks__|testdata)\/|(^|\/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$|[._-](test|spec)s?\.(?!md$)\w+$|[a-z]Tests?\.\w+$|\.(snap|bats)$/,
  ],
  [
    'manifest',
    named(
      String.raw`package(-lock)?\.json|(pnpm-(lock|workspace)|pubspec|environment)\.ya?ml|[^/]+\.(lock|gemspec|csproj|sln|mk|cmake)`,
      String.raw`pyproject\.toml|setup\.(py|cfg)|requirements[^/]*\.txt|Pipfile|tox\.ini|noxfile\.py|Cargo\.toml|build\.rs`,
      String.raw`go\.(mod|sum|work)|Gemfile|Rakefile|pom\.xml|(build|settings)\.gradle(\.kts)?|composer\.json|deno\.jsonc?`,
      String.raw`(GNU)?Makefile|Justfile|CMakeLists\.txt|meson\.build|BUILD(\.bazel)?|Dockerfile|Jenkinsfile|\.npmrc`,
      String.raw`\.github/workflows/[^/]+|\.gitlab-ci\.yml|\.circleci/[^/]+|\.husky/[^/]+`,
    ),
  ],
  [
    'linter-settings',
    named(
      String.raw`(eslint|stylelint|prettier|jest|vitest|vite|playwright|babel)\.config\.\w+|[jt]sconfig[^/]*\.json|biome\.jsonc?`,
      String.raw`\.(eslint|oxlint|stylelint|prettier|markdownlint|shellcheck|mocha|semgrep|coverage|golangci|rubocop|yamllint)[^/]*`,
      String.raw`[._]?(ruff|typos|clippy|rustfmt)\.toml|\.?(pylintrc|flake8|mypy\.ini|pytest\.ini)|pyrightconfig\.json|sgconfig\.yml`,
      String.raw`\.clang-(tidy|format)|\.editorconfig|\.pre-commit-config\.yaml|\.gitignore|\.gitattributes`,
    ),
  ],
];

const NOTES: Record<Caution, (fixes: string, files: string) => string> = {
  uncommitted: (fixes, files) => `Uncommitted work: ${fixes} in ${files}`,
  test: (fixes, files) => `Changes to tests can disarm a gate: ${fixes} in ${files}`,
  manifest: (fixes, files) => `Changes to manifests and build files can disarm a gate: ${fixes} in ${files}`,
  'linter-settings': (fixes, files) => `Changes to linter settings can disarm a gate: ${fixes} in ${files}`,
  unlabelled: (fixes, tools) => `Safety is unlabelled for ${fixes}: the report (${tools}) does not say which are safe`,
  unproven: (fixes, files) =>
    `Freshness is unproven for ${fixes} in ${files}: only dates say that the report saw these bytes; --report-revision names its commit`,
};

/** Marks each finding with what a reviewer should know of its fix, and sums that up for the planned fixes. */
export function markCautions(root: string, findingsByFile: readonly FileFindings[], fixes: readonly Fix[]): string[] {
  if (!findingsByFile.length) return [];
  const uncommitted = uncommittedFiles(root);
  const byFile = new Map<string, Caution[]>();
  const cautionsOf = (file: string): Caution[] =>
    byFile.getOrInsertComputed(file, () => [
      ...(uncommitted.has(file) ? ['uncommitted' as const] : []),
      ...KINDS.filter(([, pattern]) => pattern.test(file)).map(([kind]) => kind),
    ]);
  const planned = new Set(numbersOf(fixes));
  const tallies = new Map<Caution, { count: number; names: Set<string> }>();
  const mark = (finding: Finding, caution: Caution, name: string): void => {
    if (finding.cautions?.includes(caution)) return;
    finding.cautions = [...(finding.cautions ?? []), caution];
    if (!planned.has(finding.n)) return;
    const tally = tallies.getOrInsertComputed(caution, () => ({ count: 0, names: new Set<string>() }));
    tally.count++;
    tally.names.add(name);
  };
  for (const { findings } of findingsByFile) {
    for (const finding of findings) {
      const [remediation] = finding.remediations;
      if (!remediation) continue;
      const given = finding.cautions ?? [];
      finding.cautions = undefined;
      for (const file of pathsOf(remediation)) for (const caution of cautionsOf(file)) mark(finding, caution, file);
      if (remediation.safety === 'unlabelled') mark(finding, 'unlabelled', finding.tool);
      for (const caution of given) mark(finding, caution, finding.path);
    }
  }
  return Object.entries(NOTES).flatMap(([caution, note]) => {
    const tally = tallies.get(caution as Caution);
    return tally ? [note(counted(tally.count, 'fix'), some([...tally.names], 3))] : [];
  });
}
