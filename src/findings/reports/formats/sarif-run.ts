// Looks up the rules and files that a SARIF run's results refer to.
import { unescape as percentDecode } from 'node:querystring';
import { InputError, type Severity } from '../../../core/index.ts';
import type { Profile } from '../producers.ts';
import type { FileDigest, Report } from '../report.ts';
import type { ArtifactLocation, Component, Message, Result, Rule, Run } from './sarif-schema.ts';

const SEVERITIES = { none: 'off', note: 'info', warning: 'warn', error: 'error' } as const;

export type RuleOfResult = { id?: string; descriptor?: Rule; component: Component };

/** The rules of one run, and the levels and messages that its results leave to them. */
export class Rules {
  private readonly run: Run;
  private readonly byId = new Map<string, RuleOfResult>();
  private readonly overrides = new Map<Rule | string | undefined, keyof typeof SEVERITIES>();

  constructor(run: Run) {
    this.run = run;
    for (const component of [...(run.tool.extensions ?? []), run.tool.driver]) {
      for (const descriptor of component.rules ?? []) {
        if (descriptor.id) this.byId.set(descriptor.id, { id: descriptor.id, descriptor, component });
      }
    }
    for (const invocation of run.invocations ?? []) {
      for (const { descriptor, configuration } of invocation.ruleConfigurationOverrides ?? []) {
        const rule = this.of({ rule: descriptor });
        if (configuration.level) this.overrides.set(rule.descriptor ?? rule.id, configuration.level);
      }
    }
  }

  of({ ruleId, ruleIndex, rule }: Pick<Result, 'ruleId' | 'ruleIndex' | 'rule'>): RuleOfResult {
    const { driver, extensions } = this.run.tool;
    const component = extensions?.[rule?.toolComponent?.index ?? -1] ?? driver;
    const indexed = component.rules?.[ruleIndex ?? rule?.index ?? -1];
    const id = ruleId ?? rule?.id ?? indexed?.id ?? undefined;
    if (indexed || !id) return { id, descriptor: indexed, component };
    // An id may add a part of its own to its rule's, after a slash.
    return this.byId.get(id) ?? { component, ...this.byId.get(id.slice(0, id.lastIndexOf('/'))), id };
  }

  severityOf({ level, kind }: Result, { id, descriptor }: RuleOfResult): Severity {
    if (!level && kind && kind !== 'fail') return 'off';
    const configured = this.overrides.get(descriptor ?? id) ?? descriptor?.defaultConfiguration?.level;
    return SEVERITIES[level ?? configured ?? 'warning'];
  }
}

export function messageText(message: Message, { descriptor, component }: RuleOfResult): string {
  const id = message.id ?? '';
  const named = descriptor?.messageStrings?.[id] ?? component.globalMessageStrings?.[id];
  const own = message.text ?? message.markdown;
  const template = own ?? named?.text ?? descriptor?.shortDescription?.text ?? id;
  // Producers that use no arguments do not double their braces, and their messages quote code.
  if (own && !message.arguments?.length) return own;
  return template.replace(/\{\{|\}\}|\{(\d+)\}/g, (token, index?: string) =>
    index ? (message.arguments?.[Number(index)] ?? token) : token.slice(1),
  );
}

const ALGORITHMS: readonly FileDigest['algorithm'][] = ['sha512', 'sha256', 'sha1', 'md5'];
const ROOTED = /^([a-z][a-z0-9+.-]*:[\\/]|\/)/i;

export type FileFacts = Required<Pick<Report, 'sources' | 'digests' | 'readings'>>;

/** The files of one run: their paths, and what the run says of their bytes. */
export class Artifacts {
  private readonly run: Run;
  private readonly profile: Profile;
  private readonly facts: FileFacts;
  private readonly paths = new Map<string, string>();
  private readonly encodings = new Map<string, string>();
  private readonly nested = new Set<string>();
  private readonly bases: Map<string, ArtifactLocation>;

  constructor(run: Run, profile: Profile, facts: FileFacts) {
    this.run = run;
    this.profile = profile;
    this.facts = facts;
    this.bases = new Map(Object.entries(run.originalUriBaseIds ?? {}));
    for (const { location, contents, hashes, encoding, parentIndex } of run.artifacts ?? []) {
      const path = this.pathOf(location);
      if (encoding) this.encodings.set(path, encoding);
      if ((parentIndex ?? -1) >= 0) this.nested.add(path);
      const source =
        contents?.text ?? (contents?.binary ? Buffer.from(contents.binary, 'base64').toString() : undefined);
      if (source !== undefined) facts.sources.set(path, source);
      const hashed = Object.entries(hashes ?? {});
      const stated = new Map(hashed.map(([name, hex]) => [name.toLowerCase().replace('-', ''), hex]));
      const algorithm = ALGORITHMS.find((name) => stated.has(name));
      if (algorithm) facts.digests.set(path, { algorithm, hex: stated.get(algorithm) as string });
    }
  }

  pathOf(location: ArtifactLocation | null | undefined): string {
    const listed = this.run.artifacts?.[location?.index ?? -1]?.location;
    const { uri, uriBaseId } = (location?.uri ? location : listed) ?? {};
    if (!uri) return '';
    const baseId = uriBaseId ?? listed?.uriBaseId;
    const key = baseId ? `${baseId}\0${uri}` : uri;
    return this.paths.getOrInsertComputed(key, () => this.decode(this.withBase(uri, baseId)));
  }

  /** Why this text cannot be written to the file as UTF-8, if the run shows that it cannot. */
  obstacleTo(path: string, text: string): string | undefined {
    if (this.nested.has(path)) return 'the report places the file inside another, such as an archive';
    const encoding = this.encodings.get(path) ?? this.run.defaultEncoding;
    if (!encoding || /^utf-?8/i.test(encoding)) return undefined;
    const isSafe = Buffer.byteLength(text) === text.length && !/^(utf|ucs)/i.test(encoding);
    return isSafe ? undefined : `the report says that the file is ${encoding}, and Remedy writes UTF-8`;
  }

  /** A base that the run leaves undefined, such as %SRCROOT%, is the folder that the report was made in. */
  private withBase(uri: string, baseId: string | null | undefined): string {
    let whole = uri;
    for (let id = baseId, steps = 0; id && !ROOTED.test(whole); steps++) {
      if (steps > this.bases.size) throw new InputError(`its originalUriBaseIds form a loop at ${id}`);
      const base = this.bases.get(id);
      // Some producers write the base's path where its name belongs.
      const prefix = base ? base.uri : ROOTED.test(id) ? id : '';
      if (prefix) whole = `${prefix.replace(/\/$/, '')}/${whole}`;
      id = base?.uriBaseId;
    }
    return whole;
  }

  private decode(uri: string): string {
    const raw = uri.replace(/^file:(\/\/(localhost)?(?=\/|[a-z]:))?/i, '');
    const { encodesUris } = this.profile;
    const decoded = encodesUris === false ? raw : percentDecode(raw);
    // Many producers do not encode, so an escape could as well be part of the file's name.
    if (decoded !== raw && !encodesUris) this.facts.readings.set(raw, { paths: [decoded, raw], exclusive: true });
    return this.facts.readings.has(raw) && !encodesUris ? raw : decoded;
  }
}
