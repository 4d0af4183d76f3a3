// One plan's part of the ledger: who holds what, what is pinned, and what was accepted.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Actor } from '../evidence/format.ts';
import { asObject, type JsonObject } from '../json.ts';
import { toPlainJson } from '../ledger/capture.ts';
import { dataOf, eventAt } from '../ledger/events.ts';
import { refreshIn } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { appendOwn } from '../ledger/own-streams.ts';
import { withLock } from '../ledger/session/file-lock.ts';
import { OWN_PREFIX } from '../ledger/streams.ts';
import type { Writer } from '../ledger/writer.ts';
import { boardIndex } from './board-index.ts';
import { bindPrivatePlan, type Place, slugOf } from './place.ts';
import { type Plan, PROJECT } from './plan/plan.ts';

export interface BoardEvent {
  type: `board.${string}`;
  actor?: Actor;
  at?: string;
  /** Ids, states, seats and keyed hashes. Undefined ones are dropped. */
  facts: Record<string, unknown>;
  /** Free text, already redacted. */
  data?: unknown;
}

/** Gives a value of the same shape, less its secrets. */
export type Redact = <Value>(value: Value) => Value;

export type Append = (event: BoardEvent) => void;

/** Who is acting. */
export interface Caller {
  seat: string;
  session?: string;
  redact: Redact;
}

export class Board {
  constructor(
    readonly ledger: Ledger,
    readonly place: Place,
  ) {}

  /** The entity that the plan had when it was first registered, so that a new origin loses nothing. */
  get id(): string {
    const known = this.ledger
      .sql<{ board: string }>(
        'SELECT board FROM board_places WHERE place = ?1 OR entity = ?2 ORDER BY place != ?1 LIMIT 1',
      )
      .get(this.ledger.digest(this.place.key), this.place.entity);
    return known?.board ?? this.place.entity;
  }

  get isRegistered(): boolean {
    return this.ledger.sql('SELECT 1 FROM board_places WHERE board = ?').get(this.id) !== undefined;
  }

  /** The rows of one of the index's tables that are this board's. */
  select<Row>(table: string, rest = '', ...values: string[]): Row[] {
    return this.ledger.read(() =>
      this.ledger.sql<Row>(`SELECT * FROM ${table} WHERE board = ? ${rest}`).all(this.id, ...values),
    );
  }

  /** What `work` reads cannot change before what it appends is stored. The plan is registered if need be. */
  write<Result>(plan: Plan | undefined, redact: Redact, work: (append: Append) => Result): Result {
    bindPrivatePlan(this.place);
    return this.ledger.write((writer) => work(this.appender(writer, plan, redact)));
  }

  appender(writer: Writer, plan: Plan | undefined, redact: Redact): Append {
    catchUp(writer);
    const board = this.id;
    const append: Append = ({ type, actor = 'agent', at, facts, data = {} }) => {
      const extensions = toPlainJson({ board, ...facts }) as JsonObject;
      appendOwn(writer, `board/${board}`, { type, actor, at, data: toPlainJson(data), extensions });
      catchUp(writer);
    };
    this.#register(append, plan, redact);
    return append;
  }

  /** Runs `work` under the lock that guards the plan's file, and commits of it. */
  locked<Result>(work: () => Result): Result {
    const path = join(this.ledger.home, 'locks', `board-${this.id.slice(0, 32)}`);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return withLock(path, work);
  }

  /** The payload of the event at this leaf. Empty once it is erased. */
  dataAt(leaf: number): JsonObject {
    const event = this.ledger.read(() => eventAt(this.ledger, leaf));
    return asObject(event && dataOf(event));
  }

  projectOf(plan: Plan | undefined): string {
    const named = plan?.brief.Project?.toLowerCase() ?? '';
    return PROJECT.test(named)
      ? named
      : slugOf(basename(this.place.repository?.main ?? dirname(this.place.path)));
  }

  #register(append: Append, plan: Plan | undefined, redact: Redact): void {
    const { entity, key, relative, isPrivate, repository } = this.place;
    const place = this.ledger.digest(key);
    // A linked worktree is soon gone, so the main one is remembered where it has the plan too.
    const lasting = repository && !isPrivate ? join(repository.main, relative) : this.place.path;
    const data = redact({
      path: existsSync(lasting) ? lasting : this.place.path,
      root: repository?.main ?? null,
    });
    const [known] = this.select<{ entity: string; path: string; root: string | null }>(
      'board_places',
      'AND place = ?',
      place,
    );
    if (known?.entity === entity && known.path === data.path && known.root === (data.root ?? known.root))
      return;

    const isNew = !this.isRegistered;
    append({ type: 'board.register', actor: 'system', facts: { place, entity }, data });
    const typed = new Set(plan?.receipts.map(({ id }) => id));
    const rows =
      plan?.rows.filter(({ id, state }) => state === 'completed' && typed.has(id)).map(({ id }) => id) ?? [];
    if (isNew && rows.length > 0)
      append({ type: 'board.import', actor: 'system', facts: { rows, imported: true } });
  }
}

/** A number that rises with each change to any board. */
export function revisionOf(ledger: Ledger): number {
  const boards = 'SELECT total(length) AS events FROM streams WHERE name GLOB ?';
  return ledger.read(() => ledger.sql<{ events: number }>(boards).get(`${OWN_PREFIX}board/*`)?.events ?? 0);
}

function catchUp(writer: Writer): void {
  refreshIn(writer, boardIndex);
}
