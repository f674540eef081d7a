// Writes a pull request's title and body.
import type { BranchBuild, Finding, Review, Settings } from '../../core/index.ts';
import { clip, counted, grouped, numbersOf, shortId, tokenOf } from '../../core/index.ts';
import { code, markdownTable } from '../../core/text/markdown.ts';
import type { Description } from '../../platform/forges/forge.ts';
import type { Step } from '../step.ts';
import { markerText } from './keys.ts';

const MOST_RULES = 30;
const LIST_CHARACTERS = 7000;
const LABEL_LENGTH = 120;

const COMMANDS = `### Commands

Anyone with write access can comment:

- \`/remedy reject ID REASON\` takes a fix out for good. The reason is \`not-a-divergence\`, \`wrong-fix\`, \`code-should-change\` or \`out-of-scope\`. A file's path in place of the id takes out all of its fixes here.
- \`/remedy rebase\` makes the branch again on the newest base.`;

function listOf(findings: readonly Finding[], note: (finding: Finding) => string): string {
  let text = '';
  for (const [index, finding] of findings.entries()) {
    if (text.length > LIST_CHARACTERS) return `${text}- and ${grouped(findings.length - index)} more`;
    const { id, path, line, rule } = finding;
    text += `- ${code(shortId(id))} ${code(`${path}:${line}`)} ${code(rule)}: ${note(finding)}\n`;
  }
  return text.trimEnd();
}

function resultsOf({ scanners, checks, gates }: Settings): string {
  const passed = [
    '- Built-in checks: no new error',
    ...[...scanners, ...checks].map(({ run }) => `- Check ${code(run)}: no new error`),
    ...gates.map(({ run }) => `- Gate ${code(run)}: passed`),
  ];
  return passed.join('\n') + (gates.length ? '' : '\n- No gate is set, so no test was run');
}

/** The title and body of a pull request. A command's output is left out, since it may hold a secret. */
export function describe({ ledger }: Step, review: Review, build: BranchBuild, findings: Finding[]): Description {
  const { plan, campaign, label } = review;
  const states = ledger.events.findingStates(campaign);
  const vetoed = numbersOf(
    ledger.plans.fixes(build.landing ? ledger.landings.get(build.landing).planDigest : build.planDigest),
  ).filter((n) => states.of(n).outcome !== 'ready');
  const leftOut = Array.from(ledger.findings.numbered(campaign, vetoed).values(), ({ finding }) => finding);
  const rules = [...Map.groupBy(findings, ({ rule }) => rule)].sort(([, a], [, b]) => b.length - a.length);
  const files = (some: readonly Finding[]): number => new Set(some.map(({ path }) => path)).size;
  const token = tokenOf({ name: plan, digest: build.planDigest });
  const sections = [
    `${counted(findings.length, 'fix')} in ${counted(files(findings), 'file')}, from plan ${code(token)}.`,
    markdownTable(
      ['Rule', 'Fixes', 'Files'],
      rules.slice(0, MOST_RULES).map(([rule, own]) => [clip(rule, 60), own.length, files(own)]),
    ),
    `### Results on ${build.base}\n\n${resultsOf(ledger.plans.header(build.planDigest).settings)}`,
    leftOut.length ? `### Left out\n\n${listOf(leftOut, ({ n }) => states.of(n).outcome)}` : '',
    `### Fixes\n\n${listOf(findings, ({ message }) => code(message))}`,
    COMMANDS,
    markerText(review),
  ];
  return {
    title: `Fix ${counted(findings.length, 'finding')}${label && ` for ${code(clip(label, LABEL_LENGTH))}`}`,
    body: sections.filter(Boolean).join('\n\n'),
  };
}
