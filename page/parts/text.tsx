// Shows text from reports and commands so that it cannot hide or pose as something else.

const UNSEEN = /[^\P{Cc}\t\n]|[\p{Cf}\p{Zl}\p{Zp}]|[^\P{Zs} ]/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a gate's output may be coloured
const COLOURS = /\x1b\[[\d;]*m/g;

/** Text with what would hide, or reorder its neighbours, spelled out. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase();
    return `⟨U+${code?.padStart(4, '0')}⟩`;
  });
}

/** One of Remedy's sentences, whose commands stand in backticks. */
export function Sentence({ text }: { text: string }) {
  return (
    <>
      {visible(text)
        .split(/`([^`]+)`/)
        .map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}
    </>
  );
}

export function Output({ text }: { text: string }) {
  const shown = visible(text.replace(COLOURS, '').replace(/\r\n?/g, '\n').trimEnd());
  return <pre class="output">{shown || '(no output)'}</pre>;
}

/** A problem's first line says what went wrong, and the rest is a command's output. */
export function Problem({ text }: { text: string }) {
  const [first = '', ...output] = text.split('\n');
  return (
    <>
      <p>
        <Sentence text={first} />
      </p>
      {output.length > 0 && <Output text={output.join('\n')} />}
    </>
  );
}

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});

export function When({ at, exact }: { at: string; exact?: boolean }) {
  return (
    <time dateTime={at} title={at}>
      {(exact ? TIME : DATE).format(new Date(at))}
    </time>
  );
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
