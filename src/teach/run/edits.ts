// Finds a row that may be an earlier one with a single value changed.
import type { Values } from './inputs.ts';
import { gistOf } from './spelling.ts';

/** `left` are the runs whose rows have left the file. Values that further rows share too show nothing. */
export function editsOf(
  left: { id: string; values: Values }[],
  rows: Values[],
  names: string[],
): (values: Values) => string | undefined {
  if (left.length === 0 || names.length < 2) return () => undefined;
  const restsOf = (values: Values): string[] => {
    const cells = names.map((name) => gistOf(values[name] ?? '').slice(0, 200));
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
