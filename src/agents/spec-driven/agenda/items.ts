// Gathers the findings that a cycle is asked to fix, and places them in the repository.
import path from 'node:path';
import type { Sourced } from '../../../campaigns/sources.ts';
import { type CycleInput, type CycleRequest, FixError } from '../../../core/index.ts';
import { fileFindingsOf } from '../../../findings/export/unplanned.ts';
import { type CandidateFile, candidatesOf } from '../../../findings/import/candidates.ts';
import { ReportFiles } from '../../../findings/import/report-files.ts';
import { faultsOf, identified } from '../../../findings/specs/check.ts';
import { isSource } from '../../../findings/specs/header.ts';
import { changedSince, type SpecTree } from '../../../findings/specs/tree.ts';
import { SuppressionSet } from '../../../plans/suppression.ts';
import { WritableFiles } from '../../../platform/files/tree.ts';
import type { Step } from '../../../remediation/step.ts';
import type { Item } from './classify.ts';
import { type Remark, readRemarks } from './remarks.ts';

type Unlabelled = Omit<Item, 'label'>;
type Input = Sourced & { items: Unlabelled[] };

export interface Gathered {
  items: Item[];
  /** The input that each remark came from. */
  inputs: Sourced[];
}

/** An imported record keeps its sentence in its evidence. */
function withSentence(remark: Remark): Remark {
  const sentence = remark.record?.evidence.find(({ source }) => source === 'derived')?.context;
  return sentence ? { ...remark, message: sentence } : remark;
}

function itemsOf({ ledger, campaign }: Step, files: readonly CandidateFile[]): Map<Remark, Unlabelled> {
  const suppressions = new SuppressionSet(ledger, campaign.repository);
  const items = new Map<Remark, Unlabelled>();
  for (const file of files) {
    const held =
      suppressions.concern(file.path) && suppressions.of(fileFindingsOf(file, (bytes) => ledger.blobs.put(bytes)));
    for (const { finding, reported, skip } of file.candidates) {
      const remark: Remark = reported;
      // A line that has moved does not stop a reopen. A file that is not there does.
      const isPlaced = !remark.path || (file.seen?.exists ?? false) || finding.remediations.length > 0;
      items.set(remark, {
        id: finding.id,
        path: file.path,
        line: remark.place && finding.line,
        remark,
        said: { ...remark.annotations },
        skip: isPlaced ? undefined : skip?.reason,
        rejected: held ? held.get(finding.id)?.outcome === 'rejected' : false,
      });
    }
  }
  return items;
}

function readInput(step: Step, tree: SpecTree, input: CycleInput, sourceRoot?: string): Input {
  const { root, request } = step.campaign;
  const origin = { directory: path.join(root, request.directory), sourceRoot, writtenAt: input.writtenAt };
  const disk = new WritableFiles(root);
  const lookup = new ReportFiles({ findings: [] }, origin, disk);
  const isFile = (written: string): boolean => {
    const file = lookup.see(written);
    return !(file instanceof FixError) && file.exists;
  };
  const report = readRemarks(input.name, step.ledger.blobs.get(input.digest), isFile);
  const findings = report.findings.map((remark: Remark): Remark => {
    const [ticket, other] = (!remark.path && tree.byId.get(remark.task ?? '')) || [];
    return withSentence(ticket && !other ? { ...remark, path: path.join(root, ticket.path) } : remark);
  });
  const read = { ...report, findings };
  const items = itemsOf(step, candidatesOf(read, new ReportFiles(read, origin, disk)));
  return { name: input.name, report: read, origin, items: findings.flatMap((remark) => items.get(remark) ?? []) };
}

/** An audit's own labels stay, where no two are alike. */
function labelled(items: readonly Unlabelled[]): Item[] {
  const areOwn = new Set(items.flatMap(({ remark }) => remark.label ?? [])).size === items.length;
  const numbered = (index: number): string => `F-${String(index + 1).padStart(2, '0')}`;
  return items.map((item, index) => ({ ...item, label: (areOwn && item.remark.label) || numbered(index) }));
}

/** The findings that a cycle is asked to fix, in the order given. The check's own are taken as it finds them now. */
export function gatherItems(step: Step, tree: SpecTree, request: CycleRequest, sourceRoot?: string): Gathered {
  const { root } = step.campaign;
  const { retry, amendments } = request;
  const inputs = request.inputs.map((input) => readInput(step, tree, input, sourceRoot));
  const given = inputs.flatMap(({ items }) => items).filter(({ id }) => retry?.findings.includes(id) ?? true);
  const isChecks = ({ remark }: Unlabelled): boolean => remark.rule.startsWith('sdd/');

  let checked = new Map<string, Unlabelled>();
  if (retry || !inputs.length || given.some(isChecks)) {
    const named = retry ? tree.paths.filter(isSource) : given.filter(isChecks).map((item) => item.path);
    const { files, byId } = identified(root, faultsOf(tree, new Set([...changedSince(root), ...named])));
    const found = [...itemsOf(step, files).values()];
    checked = new Map(found.map((item) => [item.id, { ...item, skip: undefined, fault: byId.get(item.id) }]));
  }
  const current = (item: Unlabelled): Unlabelled => {
    const setAside = { outcome: 'excluded' as const, reason: 'the check no longer reports it' };
    return isChecks(item) ? (checked.get(item.id) ?? { ...item, remark: { ...item.remark, setAside } }) : item;
  };
  const own = [...checked.values()].filter(({ id, remark }) =>
    retry ? retry.returned.includes(id) : !inputs.length && remark.severity !== 'info',
  );
  const distinct = new Map([...given.map(current), ...own].map((item) => [item.id, item]));
  const items = [...distinct.values()].map((item) => ({ ...item, said: { ...item.said, ...amendments[item.id] } }));
  return { items: labelled(items), inputs };
}
