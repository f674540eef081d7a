// Prints a history as a timeline.
import type { HistoryEvent } from '../../api/queries/history.ts';
import { indent, inline, paint, printable } from '../terminal.ts';

const SHOWN_OUTPUT_LINES = 10;

function localTime(at: string): [day: string, time: string] {
  const date = new Date(at);
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return [local.slice(0, 10), local.slice(11, 23)];
}

function eventText({ source, summary, outcome, reason, status, data }: HistoryEvent): string {
  if (source === 'temporal') return paint('dim', `temporal  ${inline(summary)}`);
  const state = [...new Set([outcome, status])].filter(Boolean).join(', ');
  const effect = state ? ` -> ${state}${reason ? `: ${reason}` : ''}` : '';
  const details = [data?.output ?? [], data?.problems ?? []].flat().join('\n').trimEnd();
  const shown = details ? printable(details).split('\n').slice(-SHOWN_OUTPUT_LINES) : [];
  const quoted = shown.map((line) => indent(`| ${line}`, ' '.repeat(26)));
  return [`remedy    ${inline(summary + effect)}`, ...quoted].join('\n');
}

export function timelineText(events: readonly HistoryEvent[]): string {
  const lines: string[] = [];
  let today = '';
  for (const event of events) {
    const [day, time] = localTime(event.at);
    if (day !== today) lines.push(paint('bold', day));
    today = day;
    lines.push(`  ${time}  ${eventText(event)}`);
  }
  const workflows = new Map(events.map(({ workflowId, url }) => [workflowId, url]));
  return [...lines, '', ...[...workflows].map(([id, url]) => `Workflow ${id}${url ? `  ${url}` : ''}`)].join('\n');
}
