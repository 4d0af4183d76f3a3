// Answers a job's lookups, which cannot wait, from PostgreSQL, which takes a round trip. A name that is not loaded
// is taken to be absent, as most are, and `load` then tells whether the jobs must run again.
import type { Lookups } from '../../ledger/appender.ts';
import type { StoredEvent } from '../../ledger/events.ts';
import type { Digest } from '../../ledger/keys/files.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import { storable } from '../../ledger/postgres/values.ts';
import { changedStream, macOf, OWN_PREFIX, type Stream } from '../../ledger/streams.ts';
import { macName } from '../accepted.ts';

/** Ends a job's run at something that cannot be guessed. */
const NOT_LOADED = new Error('a lookup is not loaded yet');

/** The cursor that stands in for what SQLite keeps in an index. */
export const keyName = (stream: string, key: string): string => `key/${stream}/${key}`;

type Span = [stream: number, from: number, to: number, withPayloads: boolean];

const VALUES = `
  SELECT name, value FROM cursors WHERE log = $1 AND name = ANY($2)
  UNION ALL
  SELECT 'stream/' || name, json_build_object('id', id, 'name', name, 'header', header, 'length', length, 'head', head)::text
  FROM streams WHERE log = $1 AND name = ANY($3)
  UNION ALL
  SELECT DISTINCT 'session/' || session, '' FROM session_streams WHERE log = $1 AND session = ANY($4)`;

const SPANS = `
  SELECT place, leaf, stream, seq, type, at, actor, extensions, payload_hash AS "payloadHash", hash,
    CASE WHEN whole THEN payload END AS payload
  FROM unnest($1::bigint[], $2::int[], $3::int[], $4::boolean[]) WITH ORDINALITY AS span (id, low, high, whole, place),
    LATERAL (SELECT * FROM events WHERE stream = id AND seq >= low AND seq < high OFFSET 0) AS events
  ORDER BY place, seq`;

export class Stored implements Lookups {
  readonly #values = new Map<string, string | undefined>();
  readonly #spans = new Map<string, StoredEvent[]>();
  readonly #guessed = new Set<string>();
  readonly #missed = new Map<string, Span>();

  constructor(
    private readonly log: number,
    private readonly digest: Digest,
  ) {}

  /** A copy, which the caller may grow. Throws if the row was edited, so that nothing is chained to a false head. */
  stream(name: string): Stream | undefined {
    const [row, mac] = [this.cursor(`stream/${name}`), this.cursor(macName(name))];
    // Shadow's own streams are nearly always there, and a decision is too dear to sign twice.
    if (name.startsWith(OWN_PREFIX) && this.#guessed.has(macName(name))) throw NOT_LOADED;
    const stream = row === undefined ? undefined : (JSON.parse(row) as Stream);
    if (mac !== (stream && macOf({ digest: this.digest }, stream))) throw changedStream(name);
    return stream;
  }

  events({ id, length }: Stream, from = 0, to = length): StoredEvent[] {
    return this.#span([id, from, to, true]);
  }

  extensions({ id, length }: Stream, count = length): string[] {
    return this.#span([id, 0, count, false]).map(({ extensions }) => extensions);
  }

  extensionsByKey({ id, name }: Stream, key: string): string | undefined {
    const seq = this.cursor(keyName(name, key));
    return seq && this.#span([id, Number(seq), Number(seq) + 1, false])[0]?.extensions;
  }

  cursor(name: string): string | undefined {
    if (!this.#values.has(name)) this.#guessed.add(name);
    return this.#values.get(name);
  }

  isSession(id: string): boolean {
    return this.cursor(`session/${id}`) !== undefined;
  }

  /** Loads all that was asked for. Returns whether any answer so far was wrong or missing. */
  async load(sql: Sql): Promise<boolean> {
    const [names, spans] = [[...this.#guessed], [...this.#missed.values()]];
    const wasStopped = spans.length > 0 || names.some((name) => name.startsWith(macName(OWN_PREFIX)));
    this.#guessed.clear();
    this.#missed.clear();
    const found = names.length > 0 ? await this.#loadValues(sql, names) : 0;
    if (spans.length > 0) await this.#loadSpans(sql, spans);
    return wasStopped || found > 0;
  }

  #span(span: Span): StoredEvent[] {
    const events = span[1] < span[2] ? this.#spans.get(String(span)) : [];
    if (events) return events;
    this.#missed.set(String(span), span);
    throw NOT_LOADED;
  }

  async #loadValues(sql: Sql, names: string[]): Promise<number> {
    const all = names.map(storable);
    const under = (group: string): string[] =>
      all.filter((name) => name.startsWith(group)).map((name) => name.slice(group.length));
    const rows = await sql.query<{ name: string; value: string }>(
      VALUES,
      ...[this.log, all, under('stream/'), under('session/')],
    );
    for (const name of names) this.#values.set(name, undefined);
    for (const { name, value } of rows) this.#values.set(name, value);
    return rows.length;
  }

  async #loadSpans(sql: Sql, spans: Span[]): Promise<void> {
    const columns = [0, 1, 2, 3].map((column) => spans.map((span) => span[column]));
    const rows = await sql.query<StoredEvent & { place: number }>(SPANS, ...columns);
    for (const span of spans) this.#spans.set(String(span), []);
    for (const row of rows) this.#spans.get(String(spans[row.place - 1]))?.push(row);
  }
}
