// Decides, by content and neighbours, whether a change wrote one line of a file.
import type { Change } from './change.ts';
import { isBare, isLine, seenPart, UNSEEN } from './lines.ts';

/** A line among its neighbours. */
export interface Place {
  lines: string[];
  at: number;
}

export interface Match {
  /** The share of its recorded neighbours that are still near it. Undefined if none was recorded. */
  fit: number | undefined;
  /** How many characters agree, in the line and those neighbours. */
  evidence: number;
  /** Whether the change added the line, and did not merely keep it. */
  isNew(): boolean;
  /** Whether the gap between its recorded neighbours has closed, as it does when a line is moved. */
  wasLifted: boolean;
  /** Whether the line, with these neighbours, is as much at home in another file. */
  isAlsoIn(lines: string[]): boolean;
}

const SIDES = [-1, 1];
const NEIGHBOURS = 3;
const LONGEST_RUN = 30;
const MOST_TRIED = 8;

export function matchChange(change: Change, target: Place): Match | undefined {
  const { lines } = change;
  const text = target.lines[target.at] as string;
  const sources = best(
    placesIn(lines, (line) => isLine(line, text)),
    (source) => likeness(source, target),
  );
  const tried = sources.slice(0, MOST_TRIED);
  if (!tried.every(({ at }) => change.isPut(at))) return undefined;

  const copiesIn = (file: string[], source: Place): Place[] =>
    placesIn(file, (line) => isLine(lines[source.at] as string, line));
  // Of several copies in the file, it wrote those most like its own, and no more than it has.
  const source = tried.find((each) => {
    const likest = best(copiesIn(target.lines, each), (copy) => likeness(each, copy));
    return (
      change.isRepeated || (likest.length <= sources.length && likest.some(({ at }) => at === target.at))
    );
  });
  if (!source || (isBare(text) && !isEnclosed(source, target))) return undefined;

  // Another line has taken its place, so this one is only a lookalike.
  const between = linesBetween(source, target.lines);
  const isStranger = (line: string | undefined): boolean => line !== undefined && !lines.includes(line);
  const isAdrift = SIDES.every((side) => runOf(source, target, side).every(isBare));
  if (isAdrift && between.length > 0 && !between.includes(text) && between.every(isStranger))
    return undefined;

  const { recorded, found } = neighboursOf(source, target);
  return {
    isNew: () => tried.every((each) => isNew(change, each, text)),
    wasLifted: between.includes(undefined),
    fit: recorded > 0 ? found.length / recorded : undefined,
    evidence: seenPart([lines[source.at], ...found].join('')).length,
    isAlsoIn: (file) =>
      copiesIn(file, source).some((copy) => likeness(source, copy) >= likeness(source, target)),
  };
}

function isNew(change: Change, source: Place, text: string): boolean {
  const { lines, isPut } = change;
  const replaced = change.replaced();
  const own = seenPart(lines[source.at] as string);
  // It shortened the line, and the longer text is back.
  if (replaced.some((line) => line.length > own.length + 2 && isLine(line, text) && line.includes(own)))
    return false;
  const before = placesIn(replaced, (line) => seenPart(line) === own);
  const after = placesIn(lines, (line, at) => seenPart(line) === own && isPut(at));
  if (before.length === 0) return true;
  if (before.length >= after.length) return false;
  return best(before, (old) => likeness(old, source))
    .slice(0, MOST_TRIED)
    .every((old) => best(after, (copy) => likeness(old, copy))[0]?.at !== source.at);
}

/** What now stands between the lines that were next to the source: one line, or nothing. */
function linesBetween({ lines, at }: Place, file: string[]): (string | undefined)[] {
  const above = lines[at - 1];
  const below = lines[at + 1];
  if (isBare(above ?? '') && isBare(below ?? '')) return [];
  const between: (string | undefined)[] = [];
  for (let next = 0; next <= file.length; next++) {
    if (file[next - 1] !== above) continue;
    if (file[next] === below) between.push(undefined);
    else if (file[next + 1] === below) between.push(file[next]);
  }
  return between;
}

function placesIn(lines: string[], holds: (line: string, at: number) => boolean): Place[] {
  const places: Place[] = [];
  for (let at = 0; at < lines.length; at++) if (holds(lines[at] as string, at)) places.push({ lines, at });
  return places;
}

/** All that share the highest score. */
function best(places: Place[], score: (place: Place) => number): Place[] {
  if (places.length < 2) return places;
  const scores = places.map(score);
  const highest = scores.reduce((one, other) => Math.max(one, other));
  return places.filter((_, at) => scores[at] === highest);
}

/** Grows with the neighbours that agree. Those above count for a little more, since a block ends what it began. */
function likeness(source: Place, copy: Place): number {
  let score = 10 * neighboursOf(source, copy).found.length;
  if (seenPart(source.lines[source.at] as string) === copy.lines[copy.at]) score += 1;
  for (const side of SIDES) {
    for (const line of runOf(source, copy, side)) score += isBare(line) ? 2 : 10 - side;
  }
  return score;
}

/** The lines that agree without a break, going up (-1) or down (1). */
function runOf(source: Place, copy: Place, side: number): string[] {
  const run: string[] = [];
  for (let step = side; run.length < LONGEST_RUN; step += side) {
    const recorded = source.lines[source.at + step];
    const line = copy.lines[copy.at + step];
    if (recorded === undefined || line === undefined || !isLine(recorded, line)) break;
    run.push(line);
  }
  return run;
}

/** Lines may have been put between, so each neighbour is looked for twice as far away. */
function neighboursOf(source: Place, copy: Place): { recorded: number; found: string[] } {
  const found: string[] = [];
  let recorded = 0;
  for (const side of SIDES) {
    const near = nearest(copy, side, 2 * NEIGHBOURS);
    for (const neighbour of nearest(source, side, NEIGHBOURS)) {
      recorded++;
      if (near.some((line) => isLine(neighbour, line))) found.push(neighbour);
    }
  }
  return { recorded, found };
}

/** The closest lines on one side that are not bare. */
export function nearest({ lines, at }: Place, side: number, most: number): string[] {
  const found: string[] = [];
  for (let step = 1; found.length < most && step <= LONGEST_RUN; step++) {
    const line = lines[at + side * step];
    if (line === undefined || line === UNSEEN) break;
    if (!isBare(line)) found.push(line);
  }
  return found;
}

/** A bare line counts only if nothing has changed from two telling lines above it to one below, or the file's ends. */
function isEnclosed(source: Place, target: Place): boolean {
  if (seenPart(source.lines[source.at] as string) !== target.lines[target.at]) return false;
  let telling = 0;
  const holds = (side: number, needed: number): boolean => {
    const run = runOf(source, target, side);
    const count = run.filter((line) => !isBare(line)).length;
    const beyond = side * (run.length + 1);
    telling += count;
    const isAtEnd =
      (source.lines[source.at + beyond] ?? UNSEEN) === UNSEEN && !(target.at + beyond in target.lines);
    return count >= needed || isAtEnd;
  };
  return holds(-1, 2) && holds(1, 1) && telling >= 2;
}
