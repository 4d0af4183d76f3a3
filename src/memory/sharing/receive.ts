// The receiver's side. A shared lesson becomes an ordinary one, so recall needs neither the server nor more time.
import * as z from 'zod/mini';
import { type JsonObject, parseObject } from '../../json.ts';
import type { StoredEvent } from '../../ledger/events.ts';
import { refreshIn } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Writer } from '../../ledger/writer.ts';
import { nameBelow } from '../../paths.ts';
import type { Redactor } from '../../redact/index.ts';
import { agentName } from '../caller.ts';
import { compose, hasText, LIMITS } from '../compose.ts';
import { findQuotes, renewalOf } from '../copies.ts';
import { appendMemory } from '../events.ts';
import { countLessons, type Lesson, selectLessons, shortId } from '../lesson.ts';
import { lessonsIndex } from '../lessons-index.ts';
import { foldersOf } from '../projects.ts';
import { addLesson } from '../remember.ts';
import { type Sender, senderOf } from '../sender.ts';
import { fileOf } from '../sources/file.ts';
import { type Share, sharesIndex } from './shares-index.ts';

/** An event of another machine's log, whose proof the caller has checked. */
export interface Statement extends Pick<StoredEvent, 'type' | 'payload' | 'payloadHash'> {
  facts: JsonObject;
  /** The first key of the machine that signed it. */
  author: string;
  from: Sender;
  /** The server has erased its payload, as its author or an administrator asked. */
  isErased: boolean;
  /** This machine signed it, and then lost it in a restore. */
  isOwn?: boolean;
}

export interface Receipt {
  received: number;
  /** Retracted or erased. */
  withdrawn: number;
  /** What the user should be told. */
  notes: string[];
  /** The payloads that must now be erased. */
  doomed: number[];
}

const text = (most: number): z.ZodMiniString => z.string().check(z.maxLength(most));
const some = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> =>
  z.array(item).check(z.maxLength(LIMITS.items));
const word = z.string().check(z.regex(/^[\w:.-]{1,100}$/));

const SHARE = z.object({
  project: word,
  lesson: word,
  agent: text(LIMITS.label),
  importance: z.number().check(z.minimum(0), z.maximum(1)),
  created: z.iso.datetime(),
  replaces: z.optional(word),
  data: z.object({
    // Redaction can make a text longer than was allowed.
    content: text(2 * LIMITS.content).check(z.regex(/[^\s\0]/)),
    category: z.nullable(text(2 * LIMITS.label)),
    tags: some(text(2 * LIMITS.label)),
    sources: some(
      z.object({
        kind: z.enum(['file', 'commit', 'url', 'event', 'receipt', 'note']),
        ref: text(2 * LIMITS.source),
        file: z.optional(text(LIMITS.source)),
        hash: z.optional(word),
        salt: z.optional(word),
        size: z.optional(z.tuple([z.int(), z.int()])),
        times: z.optional(z.int()),
      }),
    ),
  }),
});
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** Call it within `writeMemory`. A repeat changes nothing. */
export function receive(writer: Writer, statements: Statement[], redact: Redactor): Receipt {
  const { ledger } = writer;
  const receipt = { received: 0, withdrawn: 0, notes: [] as string[] };
  const [folders, going] = [foldersOf(ledger), new Map<string, Lesson>()];
  for (const statement of statements) {
    const { type, facts, from, payload, payloadHash, author, isErased } = statement;
    const isShare = type === 'memory.share';
    const held = findShare(ledger, isShare ? payloadHash : facts.share);
    if (isShare && !isErased) {
      if (held || payload === null) continue;
      const shared = SHARE.safeParse({ ...facts, data: parseObject(payload)?.data }).data;
      if (!shared) receipt.notes.push(`${senderOf(from)} shared something that is not a lesson`);
      else if (take(writer, statement, shared, folders.get(shared.project) ?? '', redact)) receipt.received++;
    } else if (!held?.author) {
      continue;
    } else if (held.author !== author || held.projectId !== facts.project) {
      receipt.notes.push(`${senderOf(from)} may not withdraw ${shortId(held.id)}, which is another's lesson`);
    } else if (isShare || facts.state === 'forgotten' || facts.state === 'private') {
      going.set(held.id, held);
    } else if (held.now.state === 'current') {
      const by = { name: held.agent };
      appendMemory(writer, 'retract', { project: held.now.projectId, by, facts: { lesson: held.now.id } });
      receipt.withdrawn++;
    }
    refreshIn(writer, lessonsIndex, sharesIndex);
  }
  receipt.withdrawn += [...going.values()].filter(({ state }) => state !== 'forgotten').length;
  return { ...receipt, doomed: findQuotes(ledger, [...going.values()]) };
}

function findShare(
  ledger: Ledger,
  id: unknown,
): (Lesson & Pick<Share, 'author'> & { now: Lesson }) | undefined {
  const share = ledger.sql<Share>('SELECT * FROM shares WHERE id = ?').get(String(id));
  const [lesson] = share ? selectLessons(ledger, 'id = ?', share.lesson) : [];
  return share && lesson && { ...lesson, author: share.author, now: asRenewedHere(ledger, lesson) };
}

/** Sources that were given here leave the words their author's, to correct or retract. */
function asRenewedHere(ledger: Ledger, lesson: Lesson): Lesson {
  const [renewal] = renewalOf(ledger, lesson);
  return renewal && !renewal.from ? asRenewedHere(ledger, renewal) : lesson;
}

function take(
  writer: Writer,
  { payloadHash: share, author, from, isOwn }: Statement,
  { project, lesson, agent, importance, created, replaces, data }: z.output<typeof SHARE>,
  folder: string,
  redact: Redactor,
): boolean {
  const { ledger } = writer;
  // A source is read from this machine's disk, so it may not lead out of the checkout.
  const sources = data.sources.filter((source) => nameBelow('/checkout', fileOf(source)) !== undefined);
  const written = {
    ...compose({ ...data, category: data.category ?? '', sources: [] }, { main: folder }, redact),
    sources,
    from,
  };
  const old = findShare(ledger, replaces);
  // New sources do not bring back what was withdrawn here.
  if (old && old.now.state !== 'current' && hasText(ledger, old, written.content)) return false;
  const isFree = UUID.test(lesson) && countLessons(ledger, 'id = ?', lesson) === 0;
  const entry = {
    written,
    project: { id: project, ids: [project] },
    by: { id: 'team', name: agentName(agent) },
    importance,
    supersedes: old?.author === author && old.now.state === 'current' ? old.now.id : undefined,
  };
  addLesson(writer, entry, {
    id: isFree ? lesson : undefined,
    at: new Date(Math.min(Date.parse(created), Date.now())).toISOString(),
    received: { share, author, own: isOwn || undefined },
  });
  return true;
}
