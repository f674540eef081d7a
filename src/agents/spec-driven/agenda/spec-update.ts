import { shortId } from '../../../core/index.ts';
import { code, type Page, plain, type TextEdit } from '../../../findings/specs/page.ts';
import { Table } from '../../../findings/specs/table.ts';
import type { Item } from './classify.ts';

/** `Entity: NAME | TYPE | PURPOSE` is a row of the inventory. */
function inventoryRow(page: Page, text: string, citation: string): TextEdit | undefined {
  const [name, type = '—', ...purpose] = /^Entity:(.+)/i.exec(text)?.[1]?.split('|').map(plain) ?? [];
  const table = Table.find(page, page.section(/Entity Inventory/i)?.lines, 'name');
  const cells = { type, purpose: `${purpose.join(' ')} ${citation}`.trim() };
  return name ? table?.add([{ name: code(name.replaceAll('`', '')), ...cells }]) : undefined;
}

/**
 * Adds a finding's text to a spec, with the finding cited. The edits of several findings can share a place, so each
 * states its order.
 */
export function specUpdate(page: Page, item: Item, date: string, order: number): TextEdit[] {
  const text = item.said.spec ?? '';
  const where = item.path && item.path !== page.path ? ` in ${code(item.path)}` : '';
  const citation = `(${item.label} of ${date}${where}, ${code(shortId(item.id))})`;
  const row = inventoryRow(page, text, citation);
  if (row) return [{ ...row, order }];
  const bullet = `- ${plain(text)} ${citation}`;
  const titles = [/\bContracts\b/i, /^Requirements\b|Constraints/i];
  if (/^Decision:/i.test(text)) titles.unshift(/Decision Log/i);
  const [section] = titles.flatMap((title) => page.section(title) ?? []);
  // Before its subsections, or the text would seem to be about the last of them.
  const subsection = section?.lines.findIndex(({ level }, index) => index > 0 && level > 0) ?? -1;
  const lines = subsection > 0 ? section?.lines.slice(0, subsection) : section?.lines;
  if (section && lines) return [{ ...page.append({ ...section, lines }, [bullet]), order }];
  const last = page.lines.findLast((line) => line.text.trim()) ?? { start: 0, end: 0 };
  return [
    { ...page.insertAfter(last, ['', '## Constraints', '']), order: 0 },
    { ...page.insertAfter(last, [bullet]), order },
  ];
}
