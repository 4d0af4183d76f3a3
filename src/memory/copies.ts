// Finds every payload that holds a lesson's text, however it was escaped, quoted or wrapped on its way there.

import { stringsIn } from '../json.ts';
import { dataOf, selectEvents } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { MARKER } from '../redact/spans.ts';
import { isSpeltAlike } from './compose.ts';
import { type Lesson, selectLessons, shortId } from './lesson.ts';

/** A text with fewer letters than this occurs by chance, so it counts only beside its id or the call that saved it. */
const DISTINCTIVE = 12;
/** A tool's answer may cut a lesson short. Beside its id, this much of it is a copy. */
const EXCERPT = 40;
const SHORT_ID = /(?<![0-9a-f])[0-9a-f]{8}(?![0-9a-f])/g;
const WORD = /[\p{L}\p{N}]+/gu;
const IS_RENEWAL = `id = ? AND digest = ? AND NOT EXISTS (
  SELECT 1 FROM events WHERE events.leaf = lessons.leaf AND extensions ->> 'respelt')`;

export interface Copies {
  /** The lesson's own, and those of its versions, drafts and shares with the same text. */
  own: number[];
  /** Events of sessions, and of other features. */
  recorded: number[];
  /** Other lessons that hold the text. They are not copies, and someone must choose to forget them. */
  alsoIn: string[];
  /** How many recorded events hold a text so short that they may do so by chance. They are not copies. */
  left: number;
}

export function findCopies(ledger: Ledger, lesson: Lesson, projects: string[]): Copies {
  const versions = [...selectLessons(ledger, 'digest = ?', lesson.digest)].filter(
    ({ projectId, content }) => projects.includes(projectId) && isSpeltAlike(content, lesson.content),
  );
  const ids = versions.map(({ id }) => id);
  const copies: Copies = { own: versions.map(({ leaf }) => leaf), recorded: [], alsoIn: [], left: 0 };
  const reasons = `
    WHERE stream = (SELECT stream FROM events WHERE leaf = ?) AND type = 'memory.retract'
      AND extensions ->> 'lesson' IN (SELECT value FROM json_each(?))`;
  for (const { leaf } of selectEvents(ledger, reasons, lesson.leaf, JSON.stringify(ids)))
    copies.own.push(leaf);
  const shares = 'SELECT leaf FROM shares WHERE lesson IN (SELECT value FROM json_each(?))';
  for (const [leaf] of ledger.rows<[number]>(shares, JSON.stringify(ids))) copies.own.push(leaf);
  if (lesson.state === 'forgotten') return copies;

  const match = matcherOf(lesson.content, ids.map(shortId));
  const holding = 'WHERE leaf IN (SELECT leaf FROM payloads WHERE text LIKE ?)';
  for (const event of selectEvents(ledger, holding, `%${anchorOf(lesson.content)}%`)) {
    if (copies.own.includes(event.leaf) || event.type === 'memory.share') continue;
    const found = match(stringsIn(dataOf(event)).join('\n'), event.extensions);
    if (found === 'chance' && !event.type.startsWith('memory.')) copies.left++;
    if (found !== 'copy') continue;
    if (event.type === 'memory.remember') copies.alsoIn.push(JSON.parse(event.extensions).lesson);
    else (event.type.startsWith('memory.') ? copies.own : copies.recorded).push(event.leaf);
  }
  return copies;
}

/** What superseded the lesson, if that has the same words. */
export function renewalOf(ledger: Ledger, { supersededBy, digest }: Lesson): Lesson[] {
  return [...selectLessons(ledger, IS_RENEWAL, supersededBy, digest)];
}

/**
 * What goes when another machine erases lessons that it shared: they, their renewals here, and the events since that
 * quote one beside its id. The same words alone do not count, or a lesson could be written to erase others' records.
 */
export function findQuotes(ledger: Ledger, lessons: Lesson[]): number[] {
  const versions = [...lessons];
  for (const lesson of versions) versions.push(...renewalOf(ledger, lesson));
  const leaves = versions.map(({ leaf }) => leaf);
  const byId = new Map(
    versions.filter(({ content }) => content).map((lesson) => [shortId(lesson.id), lesson]),
  );
  const since = Math.min(...[...byId.values()].map(({ leaf }) => leaf), Number.MAX_SAFE_INTEGER);
  for (const event of selectEvents(ledger, "WHERE leaf > ? AND type NOT LIKE 'memory.%'", since)) {
    const isQuote = (id: string): boolean => {
      const { content = '', leaf = Number.POSITIVE_INFINITY } = byId.get(id) ?? {};
      return (
        leaf < event.leaf && matcherOf(content, [id])(stringsIn(dataOf(event)).join('\n'), '') === 'copy'
      );
    };
    if ([...new Set(event.payload?.match(SHORT_ID))].some(isQuote)) leaves.push(event.leaf);
  }
  return leaves;
}

function matcherOf(
  content: string,
  ids: string[],
): (text: string, extensions: string) => 'copy' | 'chance' | 'none' {
  // In a command or in JSON, redaction may have taken more or less around a secret.
  const pieces = content.split(MARKER).map(skeletonOf).filter(Boolean);
  // A character of these scripts says as much as two letters or more.
  const letters = pieces.join('').replace(/[\p{sc=Han}\p{sc=Hang}]/gu, '..');
  return (text, extensions) => {
    const skeleton = skeletonOf(text);
    const isNamed = ids.some((id) => text.includes(id));
    const isWhole =
      pieces.length > 0 ? pieces.every((piece) => skeleton.includes(piece)) : text.includes(content);
    if (!isWhole)
      return isNamed && skeleton.includes((pieces[0] ?? content).slice(0, EXCERPT)) ? 'copy' : 'none';
    if (letters.length >= DISTINCTIVE || isNamed) return 'copy';
    return text.includes(content) && /remember|supersede/.test(extensions + text) ? 'copy' : 'chance';
  };
}

/** Only its letters and digits, once any depth of backslash escapes is undone. */
function skeletonOf(text: string): string {
  const unescaped = text.replace(/\\+(?:u([0-9a-f]{4})|[nrtbf])?/gi, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : '',
  );
  return (unescaped.toLowerCase().match(WORD) ?? []).join('');
}

/** A word that every copy has, which spares reading most payloads. Other scripts may be escaped, so it is ASCII. */
function anchorOf(content: string): string {
  const words =
    content
      .slice(0, EXCERPT)
      .split(MARKER)[0]
      ?.match(/[a-z0-9]+/gi) ?? [];
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
}
