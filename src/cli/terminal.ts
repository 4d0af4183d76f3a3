// Output for people: bounded, aligned, coloured only on a terminal, and free of recorded control characters.
import { stripVTControlCharacters, styleText } from 'node:util';
import { withTilde } from '../paths.ts';

type Style = 'green' | 'red' | 'yellow' | 'cyan' | 'dim' | 'bold';

export function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export const done = (text: string): string => `${paint('green', '✓')} ${text}`;

/** To stderr, so that stdout holds only what a script reads. */
export function note(...lines: string[]): void {
  for (const line of lines) process.stderr.write(`${printable(line)}\n`);
}

export function warn(...warnings: string[]): void {
  for (const warning of warnings) note(`! ${warning}`);
}

/** Keeps line breaks. Controls could move the cursor, and direction marks could reorder a line. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n]|\p{Bidi_Control}/gu, ' ');
}

export function oneLine(text: string, width = 100): string {
  const flat = printable(text.slice(0, 8 * width)).replace(/\s+/g, ' ');
  const characters = [...flat.trim().toWellFormed()];
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : characters.join('');
}

export const shortPath = (path: string): string => oneLine(withTilde(path), 500);

/** Columns of numbers are set to the right. */
export function table(rows: (string | number)[][], headings?: string[]): string {
  const cells = [...(headings ? [headings.map((heading) => paint('dim', heading))] : []), ...rows].map(
    (row) => row.map((cell) => (typeof cell === 'number' ? count(cell) : cell)),
  );
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  }
  const align = (cell: string, column: number): string => {
    const padding = ' '.repeat((widths[column] as number) - widthOf(cell));
    return typeof rows[0]?.[column] === 'number' ? padding + cell : cell + padding;
  };
  return cells.map((row) => row.map(align).join('  ').trimEnd()).join('\n');
}

export function bounded(lines: string[], most = 20): string[] {
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most), `  and ${count(lines.length - most)} more, which --json lists`];
}

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{1faff}]/gu;

function widthOf(text: string): number {
  return [...stripVTControlCharacters(text).replace(WIDE, '  ')].length;
}

/** Not `toLocaleString`, whose first call costs 10 ms. */
export function count(value: number, noun?: string): string {
  const digits = String(value).replace(/\B(?=(\d{3})+$)/g, ',');
  return noun ? `${digits} ${noun}${value === 1 ? '' : 's'}` : digits;
}

/** `2027-01-02 15:04:05`, in the reader's time zone. */
export function localTime(iso: string): string {
  const date = new Date(iso);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return Number.isNaN(shifted.getTime())
    ? oneLine(iso, 19)
    : shifted.toISOString().slice(0, 19).replace('T', ' ');
}

export const isInteractive = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

/** Away from a terminal there is no one to ask, and the answer is undefined. */
export async function confirm(question: string, isYesByDefault = true): Promise<boolean | undefined> {
  if (!isInteractive()) return undefined;
  const { createInterface } = await import('node:readline/promises');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  try {
    // Ctrl+C and Ctrl+D reject the question, and mean no.
    const answer = await prompt
      .question(`${question} ${isYesByDefault ? '[Y/n]' : '[y/N]'} `)
      .catch(() => 'no');
    return answer.trim() === '' ? isYesByDefault : /^(y|yes)$/i.test(answer.trim());
  } finally {
    prompt.close();
  }
}

/** What is typed is not shown. Away from a terminal, the answer is undefined. */
export async function askSecret(question: string): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const { createInterface } = await import('node:readline/promises');
  const prompt = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(`${question} `);
  try {
    // As in `confirm`.
    return await prompt.question('').catch(() => '');
  } finally {
    prompt.close();
    process.stderr.write('\n');
  }
}

/** Quick work shows nothing. A terminal gets one line that is rewritten, and a log a line every few seconds. */
export class Progress {
  /** In seconds. Not by `performance`, which takes a millisecond to load. */
  #next = process.uptime() + (process.stderr.isTTY ? 0.5 : 5);
  #isShown = false;

  readonly show = (text: string): void => {
    if (process.uptime() < this.#next) return;
    this.#isShown = process.stderr.isTTY;
    this.#next = process.uptime() + (this.#isShown ? 0.1 : 5);
    process.stderr.write(this.#isShown ? `\r${oneLine(text, 70)}\x1b[K` : `${oneLine(text)}\n`);
  };

  clear(): void {
    if (this.#isShown) process.stderr.write('\r\x1b[K');
    this.#isShown = false;
  }
}

/** OpenCode's ids, and Codex's UUIDs of version 7, begin with the time: other sessions may share eight characters. */
const TIMED_ID = /^(ses_|[\da-f]{8}-[\da-f]{4}-7)/;

/** Cuts each of these ids to the shortest length, from eight up, that still tells them all apart. */
export function shortIds(ids: string[]): (id: string) => string {
  // A name that someone chose is worth reading whole.
  const cut = (id: string, length: number): string =>
    id.length <= 20 ? id : id.slice(0, Math.max(length, TIMED_ID.test(id) ? 13 : 0));
  const distinct = new Set(ids).size;
  let length = 8;
  while (new Set(ids.map((id) => cut(id, length))).size < distinct) length += 5;
  return (id) => oneLine(cut(id, length), 200);
}
