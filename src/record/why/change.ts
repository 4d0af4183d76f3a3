// What an edit did to a file, as lines: from the host's patch, or by applying it to what the record shows was there.
import type { Edit } from '../drafts.ts';
import { normal, normalLines, UNSEEN } from './lines.ts';

export interface Change {
  /** A part of the file as the edit left it. */
  lines: string[];
  /** Which of them the edit put there. Those that `replaced` has too were only kept, moved or indented. */
  isPut(at: number): boolean;
  replaced(): string[];
  /** It was made in every place that matched, however many those were. */
  isRepeated?: boolean;
}

export function changeOfPatch(patch: string[]): Change {
  const after = patch.filter((line) => !/^[-\\]/.test(line));
  return {
    lines: after.map((line) => (line.startsWith('@') ? UNSEEN : normal(line.slice(1)))),
    isPut: (at) => after[at]?.startsWith('+') === true,
    replaced: () => patch.filter((line) => line.startsWith('-')).map((line) => normal(line.slice(1))),
  };
}

/** `known` is what earlier edits show of the file: all of it, or parts with UNSEEN between them. */
export function applyEdit(known: string, edit: Edit, isRepeated: boolean): string {
  if (edit.old === null || edit.new === null) return edit.new ?? '';
  return (
    around(known, edit.old, isRepeated)?.join(edit.new) ?? `${known}\n${UNSEEN}\n${alone(edit.new, edit)}`
  );
}

/** Piecing together what was known takes time, and most whole writes are ruled out without it. */
export function changeOfEdit(recall: () => string, edit: Edit, isRepeated: boolean): Change {
  const { old } = edit;
  const written = edit.new ?? '';
  if (old === null) {
    const lines = normalLines(written);
    const replaced = (): string[] =>
      edit.kept?.flatMap(([from, to]) => [...lines.slice(from, to), UNSEEN]) ?? normalLines(recall());
    return { lines, isPut: () => true, replaced };
  }
  const known = recall();
  const rest = around(known, old, isRepeated);
  if (!rest) {
    const lines = normalLines(alone(written, edit));
    return { lines, isPut: () => true, replaced: () => normalLines(alone(old, edit)), isRepeated };
  }
  const before = touched(rest, old);
  const after = touched(rest, written);
  return {
    lines: normalLines(rest.join(written)),
    isPut: (at) => after.has(at),
    replaced: () => normalLines(known).filter((_, at) => before.has(at)),
  };
}

/** The text on each side of `old`, if it is clear where that stood. */
function around(known: string, old: string, isRepeated: boolean): string[] | undefined {
  const rest = old ? known.split(old) : [];
  return rest.length === 2 || (isRepeated && rest.length > 2) ? rest : undefined;
}

/** The lines that `filling` reaches when it joins the rest. */
function touched(rest: string[], filling: string): Set<number> {
  const breaks = (text: string): number => text.split('\n').length - 1;
  const height = breaks(filling);
  const lines = new Set<number>();
  let first = 0;
  for (const text of rest.slice(0, -1)) {
    first += breaks(text);
    for (let line = first; line <= first + height; line++) lines.add(line);
    first += height;
  }
  return lines;
}

/** Hosts replace any stretch of text. Its ends are a line's ends where it is indented, or closes a statement. */
function alone(text: string, edit: Edit): string {
  const isWhole = (end: RegExp): boolean => !edit.old || (end.test(edit.old) && end.test(edit.new ?? ''));
  return (isWhole(/^(\t| {2})/) ? '' : UNSEEN) + text + (isWhole(/[;\n]$/) ? '' : UNSEEN);
}
