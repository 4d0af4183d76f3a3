// Finds a row that may be an earlier one with a single value changed.
import type { Values } from './inputs.ts';
import { gistOf } from './spelling.ts';

/** The whole text, and the text less each of its letters: a slip of the hand leaves one of them as it was. */
function slipsOf(cell: string): string[] {
  const text = cell.toLowerCase();
  const letters = text.length > 60 ? [] : [...text.matchAll(/\D/g)];
  return [
    ...new Set([text, ...letters.map(({ index }) => text.slice(0, index) + text.slice(index + 1))]),
  ].filter(Boolean);
}

/** `left` are the runs whose rows have left the file. Values that further rows share too show nothing. */
export function editsOf(
  left: { id: string; values: Values }[],
  rows: Values[],
  names: string[],
): (values: Values) => string | undefined {
  if (left.length === 0) return () => undefined;
  const restsOf = (values: Values): string[] => {
    const cells = names.map((name) => gistOf(values[name] ?? '').slice(0, 200));
    if (cells.length === 1) return slipsOf(cells[0] as string);
    return cells.map((_, at) => JSON.stringify([at, cells.toSpliced(at, 1)]));
  };
  const found = new Map<string, { id: string; holders: number }>();
  for (const { id, values } of left)
    for (const rest of restsOf(values)) found.set(rest, { id, holders: (found.get(rest)?.holders ?? 0) + 1 });
  const matchesOf = (values: Values): { id: string; holders: number }[] =>
    restsOf(values).flatMap((rest) => found.get(rest) ?? []);
  for (const values of rows) for (const match of matchesOf(values)) match.holders++;
  return (values) => matchesOf(values).find(({ holders }) => holders === 2)?.id;
}

/** For each new row, the run whose row stood in its place: below the same row. `sent` is in the order of sending. */
export function replacedBy(sent: { id: string; row: string }[], rows: string[]): (string | undefined)[] {
  const [present, known] = [new Set(rows), new Set(sent.map(({ row }) => row))];
  let gap: string[] = [];
  const gaps = new Map([['', gap]]);
  for (const { id, row } of sent) {
    if (present.has(row)) {
      gap = [];
      gaps.set(row, gap);
    } else gap.push(id);
  }
  let above = '';
  return rows.map((row) => {
    if (!known.has(row)) return gaps.get(above)?.shift();
    above = row;
    return undefined;
  });
}
