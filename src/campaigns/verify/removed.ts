import { some } from '../../core/index.ts';
import { isModule, readModule } from '../../platform/parsers/modules/module.ts';
import type { Frozen } from './frozen.ts';
import type { Inquiry } from './inquiry.ts';
import type { Rewrite } from './rewrite.ts';
import { type Export, Tracer, unsearched } from './trace.ts';

// The parts of a module that can name an export. They only decide whether it is worth parsing.
const EXPORTING =
  /\bexport\s+(?:(?:type\s+)?\{[^}]*\}|(?:const|let|var)\s+[{[][^=]*|(?:declare\s+|async\s+|abstract\s+|const\s+(?=enum))*[\w*]+[\s*]+[\w$]*)|\bexports\.[\w$]+|\bmodule\.exports\s*=\s*\{(?:[^\n]*\}|[\s\S]*?\n\})/g;

const exportingIn = (text: string): string => text.match(EXPORTING)?.join(' ') ?? '';
const wordsOf = (text: string): string[] => text.match(/[\w$]+/g) ?? [];

function removedBy(rewrite: Rewrite, frozen: Frozen): Export[] {
  const { path: module, before, after } = rewrite;
  if (!before || !isModule(module)) return [];
  if (!after) return frozen.isFile(module) ? [] : [{ module, name: '*' }];
  if (!rewrite.old.includes('export')) return [];
  const old = rewrite.old.toString();
  const now = frozen.digest(module) === after ? frozen.text(module) : rewrite.new.toString();
  const [exported, stillExported] = [exportingIn(old), exportingIn(now)];
  if (exported === stillExported) return [];
  const kept = new Set([...wordsOf(stillExported), 'const', 'let', 'var']);
  if (wordsOf(exported).every((word) => kept.has(word))) return [];
  const namesIn = (text: string): string[] => readModule(module, text).exports.map(({ name }) => name);
  const was = namesIn(old);
  // Someone may have put it back since.
  const offered = new Set([...new Set([now, frozen.text(module)])].flatMap(namesIn));
  // What it now passes on from another module may be the same name.
  if (offered.has('*') && !was.includes('*')) return [];
  return [...new Set(was)].filter((name) => name !== '*' && !offered.has(name)).map((name) => ({ module, name }));
}

/** Taking an export or a module away claims that nothing needs it. */
export function removalInquiries(frozen: Frozen, rewrites: readonly Rewrite[], owner: string): Inquiry[] {
  const removed = rewrites.flatMap((rewrite) => removedBy(rewrite, frozen));
  if (!removed.length) return [];
  const tracer = new Tracer(frozen);
  const subject = some(
    removed.map(({ module, name }) => (name === '*' ? module : name)),
    3,
  );
  const asserts = `Nothing imports the removed ${subject}`;
  const answers = [...tracer.trace(removed), ...unsearched(tracer.unread)];
  const boundary = 'JavaScript and TypeScript imports';
  return [{ kind: 'no-remaining-references', subject, owner, paths: ['.'], boundary, asserts, answers }];
}
