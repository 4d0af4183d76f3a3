// Lines as `why` compares them: indentation, runs of spaces and line ends do not count.

/** Stands for text that was not recorded: the rest of a line, or alone any number of lines. */
export const UNSEEN = '\0';

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

export function normal(line: string): string {
  return line.trim().replace(/\s{2,}|[^\S ]/g, ' ');
}

/** A final line end starts no line. */
export function normalLines(text: string): string[] {
  const lines = splitLines(text).map(normal);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** The lines that are left when one is taken away for each of `others`. */
export function surplus(lines: string[], others: string[]): string[] {
  if (others.length === 0) return lines;
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const left = counts.get(line);
    if (left) counts.set(line, left - 1);
    return !left;
  });
}

export function seenPart(line: string): string {
  return line.includes(UNSEEN) ? line.replaceAll(UNSEEN, '').trim() : line;
}

const BARE =
  /^[\0-/:-@[-`{-\x7f]*((else|end|fi|done|esac|try|finally|do|then|break|continue|return|pass)[\0-/:-@[-`{-\x7f]*)?$/;

/** Whether it is blank, or only brackets and a keyword, so that its content says nothing of who wrote it. */
export function isBare(line: string): boolean {
  return BARE.test(line);
}

const isInWord = (line: string, at: number): boolean =>
  at > 0 && /^(\w\w|\d\.\d)/.test(line.slice(at - 1, at + 2));

/** Whether a recorded line is this line or, where an end of it is unseen, a part of it that splits no word. */
export function isLine(recorded: string, line: string): boolean {
  if (!recorded.includes(UNSEEN)) return recorded === line;
  const part = seenPart(recorded);
  if (part === '') return false;
  for (let start = line.indexOf(part); start >= 0; start = line.indexOf(part, start + 1)) {
    const end = start + part.length;
    const startsWell = recorded.startsWith(UNSEEN) ? !isInWord(line, start) : start === 0;
    if (startsWell && (recorded.endsWith(UNSEEN) ? !isInWord(line, end) : end === line.length)) return true;
  }
  return false;
}

/** The stretches of a line that an edit could have replaced. None if it has more than `most` words and signs. */
export function stretchesOf(line: string, most: number): string[] {
  const tokens = [...line.slice(0, 100 * most).matchAll(/[\w\x80-\uffff]+|\S/g)];
  if (tokens.length > most) return [];
  return tokens.flatMap((first, at) =>
    tokens.slice(at).map((last) => line.slice(first.index, last.index + last[0].length)),
  );
}
