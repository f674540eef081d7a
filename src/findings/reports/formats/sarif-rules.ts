import type { Severity } from '../../../core/index.ts';
import type { Component, Message, Result, Rule, Run } from './sarif-schema.ts';

const SEVERITIES = { none: 'off', note: 'info', warning: 'warn', error: 'error' } as const;

export interface RuleOfResult {
  id?: string;
  descriptor?: Rule;
  component: Component;
}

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
    return SEVERITIES[
      level ?? this.overrides.get(descriptor ?? id) ?? descriptor?.defaultConfiguration?.level ?? 'warning'
    ];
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
