// Chooses, among the edits that hold a line, the one that wrote it.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import { anyOf } from '../term-index.ts';
import { newLines, TAGS } from './edits-index.ts';
import { fingerprint } from './fingerprints.ts';
import { type History, newestFirst, type Revision } from './history.ts';
import { isBare, normalLines, stretchesOf } from './lines.ts';
import { type Match, matchChange, nearest } from './match.ts';
import { mayBreak } from './sparing.ts';
import { readLines } from './target.ts';

/** How many of the newest edits each way of looking brings up. */
const MOST_FOUND = 25;
/** In characters: text that is unlikely to be written twice in one file, and in one project. */
const TELLING = 16;
const DISTINCTIVE = 32;
const IMPORT = /^(import|from|use|using|require|package|#include)\b|\brequire\(/;
/** What it adds to an edit's fit that it was made to this very path. */
const SAME_FILE = 0.25;
/** How much better an earlier edit of a file must fit, to be believed before a later one. */
const MARGIN = 1 / 3;

export function findWriter(history: History): Revision | undefined {
  return (
    choose(history, candidates(history)) ??
    (isBare(history.target.text) ? undefined : choose(history, inAnyRewrite(history)))
  );
}

/** Any number of rewrites may have kept the line since it was written. Those that plainly did are left out. */
function inAnyRewrite(history: History): Revision[] {
  const { target, scope } = history;
  const holders = history.find(`${holding(history, [target.text])} AND ${inFile(scope.file)}`, -1);
  if (holders.length <= MOST_FOUND) return holders;
  const keeping = new Set<Revision>();
  let copies = 0;
  for (const revision of history.find(mayBreak(inFile(scope.file), target.text), -1).reverse()) {
    if (revision.file !== scope.file) continue;
    const { edits, patch, outcome } = revision;
    const { old, new: text, kept } = edits.at(-1) ?? {};
    const before = copies;
    copies = old === null ? normalLines(text ?? '').filter((line) => line === target.text).length : 0;
    const isReplayed = edits.length === 1 && !kept && patch.length === 0 && outcome !== 'created';
    if (isReplayed && copies > 0 && copies <= before) keeping.add(revision);
  }
  return holders.filter((revision) => !keeping.has(revision));
}

function choose(history: History, revisions: Revision[]): Revision | undefined {
  let chosen: { revision: Revision; weight: number } | undefined;
  for (const revision of revisions) {
    const weight = weigh(history, revision);
    if (weight === undefined) continue;
    const margin = chosen?.revision.file === revision.file ? MARGIN : 0;
    if (!chosen || weight > chosen.weight + margin) chosen = { revision, weight };
    if (chosen.weight >= 1 && chosen.revision.file === history.scope.file) break;
  }
  return chosen?.revision;
}

/** Newest first. A common line is in too many edits to read, so it is also looked up with its file and neighbours. */
function candidates(history: History): Revision[] {
  const { target, scope } = history;
  const above = nearest(target, -1, 2);
  const below = nearest(target, 1, 2);
  const neighbours = [...above, ...below];
  const line = target.text === '' ? [] : [holding(history, [target.text])];
  const find = (...conditions: string[]): Revision[] => history.find(conditions.join(' AND '), MOST_FOUND);
  const found = [
    ...find(...line, inFile(scope.file)),
    ...neighbours.flatMap((near) => find(...line, holding(history, [near]))),
  ];
  if (!isBare(target.text)) {
    // An edit of a part of the line is not indexed under the line: look for the part, and in the file's earlier names.
    const stretches = stretchesOf(target.text, 30).filter((stretch) => stretch.length >= TELLING);
    if (stretches.length > 0) found.push(...find(anyOf(stretches.map(TAGS.line))));
    const beside = neighbours.length > 0 ? find(holding(history, neighbours)) : [];
    const gone = [...new Set(beside.map(({ file }) => file))].filter(
      (file) => !existsSync(resolve(scope.root, file)),
    );
    for (const file of [scope.file, ...gone.slice(0, 3)])
      found.push(...history.find(inFile(file), 4 * MOST_FOUND));
    found.push(...find(...line));
  }
  return [...new Set(found)].filter((revision) => mayHold(revision, target.text)).sort(newestFirst);
}

function holding({ ledger }: History, lines: string[]): string {
  return anyOf(
    lines.flatMap((line) => [TAGS.line(line), TAGS.fingerprint(fingerprint(ledger.digest, line))]),
  );
}

const inFile = (file: string): string => anyOf([TAGS.file(file)]);

/** Spares most edits the work of replaying their file. */
function mayHold(revision: Revision, text: string): boolean {
  const isCut = revision.edits.some((edit) => edit.old !== null && edit.new?.trim() === '');
  return isCut || isBare(text) || newLines(revision).some((line) => text.includes(line));
}

function weigh(history: History, revision: Revision): number | undefined {
  for (const change of history.changesOf(revision).reverse()) {
    const match = matchChange(change, history.target);
    const weight = match && weightOf(history, revision, match);
    if (weight !== undefined && match?.isNew()) return weight;
  }
  return undefined;
}

/** Undefined unless there is reason enough to say that this is the line that it holds. */
function weightOf({ target, scope }: History, revision: Revision, match: Match): number | undefined {
  const { fit, evidence, wasLifted } = match;
  if (revision.file === scope.file)
    return fit === 0 && evidence < TELLING && !wasLifted ? undefined : (fit ?? 1) + SAME_FILE;

  const isEnough = fit === 0 ? evidence >= DISTINCTIVE && !IMPORT.test(target.text) : evidence >= TELLING;
  return isEnough && !staysIn(resolve(scope.root, revision.file), match) ? (fit ?? 0.5) : undefined;
}

/** A line that is still where it was written was not moved: whoever put it here too is not recorded. */
function staysIn(path: string, match: Match): boolean {
  try {
    return existsSync(path) && match.isAlsoIn(readLines(path));
  } catch (error) {
    // What is no longer a text file holds no line.
    if (error instanceof ShadowError) return false;
    throw error;
  }
}
