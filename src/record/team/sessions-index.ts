// The team's summary of each stream that is an agent session. It says what ../sessions-index.ts says of one ledger.
import { followEnding } from '../../evidence/clock.ts';
import { asCount, asObject, asObjects, asString, parseObject } from '../../json.ts';
import { dataOf } from '../../ledger/events.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import type { ParsedEvent, Run, TeamIndex } from '../../ledger/postgres/indexes.ts';
import { eventsOf, type TeamStream } from '../../ledger/postgres/read.ts';
import { labelOf, storable } from '../../ledger/postgres/values.ts';
import { OWN_PREFIX } from '../../ledger/streams.ts';
import type { Tokens } from '../drafts.ts';

const COUNTS = {
  events: 0,
  prompts: 0,
  tool_calls: 0,
  failed_calls: 0,
  input: 0,
  output: 0,
  cache_read: 0,
  cache_write: 0,
};
const SHORT_STREAM = 2000;
const TIMES = { started_at: '', last_at: '', active_at: '', ended_at: '' };

/** A row of `session_streams`. */
type Summary = typeof COUNTS &
  typeof TIMES &
  Record<'grouped' | 'host' | 'project' | 'folder' | 'root', string | null> & {
    stream: number;
    log: number;
    session: string;
    conflicts: boolean;
    files: string[];
    /** Edits that no result has yet shown to be made. */
    proposed: [call: string, path: string][];
  };

export const sessionsIndex: TeamIndex = {
  async add(transaction, all) {
    const runs = sessionRuns(all);
    const continued = runs.filter(({ events }) => events[0]?.seq !== 0).map(({ stream }) => stream.id);
    const stored = await transaction.query<Summary>(
      'SELECT * FROM session_streams WHERE stream = ANY($1)',
      continued,
    );
    const known = new Map(stored.map((summary) => [summary.stream, summary]));
    const summaries = runs.map(({ stream, events }) => {
      const summary = new Summing(stream, known.get(stream.id));
      for (const event of events) summary.add(event);
      return summary.row();
    });
    await save(transaction, summaries);
  },

  async revise(transaction, stream, seqs) {
    if (!isSession(stream) || (await isStillArriving(transaction, stream, seqs))) return;
    const summary = new Summing(stream);
    for await (const event of eventsOf(transaction, stream)) {
      summary.add({ ...event, facts: JSON.parse(event.extensions) });
    }
    await save(transaction, [summary.row()]);
  },
};

/**
 * Late payloads come in order, a batch at a time, and to sum a long stream again for each would take quadratic time.
 * The rest may never come, so the folder, in the first event, waits for nothing, and nor does a short stream.
 */
async function isStillArriving(
  sql: Sql,
  { id, length }: TeamStream,
  seqs: readonly number[],
): Promise<boolean> {
  if (seqs.includes(0) || length <= SHORT_STREAM) return false;
  const rows = await sql.query(
    `SELECT FROM events WHERE stream = $1 AND seq = $2 AND payload IS NOT NULL AND EXISTS (
       SELECT FROM events WHERE stream = $1 AND seq > $2 AND payload IS NULL AND NOT erased
         AND strpos(extensions, '"withheld":true') = 0)`,
    ...[id, seqs.reduce((last, seq) => Math.max(last, seq), 0)],
  );
  return rows.length > 0;
}

class Summing {
  readonly #summary: Summary;
  readonly #files: Set<string>;
  readonly #proposed = new Map<string, string[]>();

  constructor(
    private readonly stream: TeamStream,
    soFar?: Summary,
  ) {
    const { id, log, name, project } = stream;
    const names = { stream: id, log, session: name, grouped: null, host: hostOf(stream), project };
    this.#summary = soFar ?? {
      ...names,
      ...COUNTS,
      ...TIMES,
      conflicts: false,
      folder: null,
      root: null,
      files: [],
      proposed: [],
    };
    this.#files = new Set(this.#summary.files);
    for (const [call, path] of this.#summary.proposed) this.#propose(call, path);
  }

  add(event: ParsedEvent): void {
    const summary = this.#summary;
    const { seq, type, at, facts } = event;
    const group = labelOf(facts.session);
    if (group !== null && !(summary.grouped !== null && summary.grouped < group))
      summary.grouped = summary.session = group;
    if (seq === 0 || (type !== 'error' && at < summary.started_at)) summary.started_at = at;
    if (at > summary.last_at) summary.last_at = at;
    followEnding(summary, type, at, facts.clockJump);
    this.#notePaths(event);
    if (seq >= this.stream.repeated) this.#count(event);
  }

  row(): Summary {
    const proposed = [...this.#proposed].flatMap(([call, paths]) =>
      paths.map((path): [string, string] => [call, path]),
    );
    const { conflicts } = this.stream;
    return { ...this.#summary, conflicts, files: [...this.#files].sort(), proposed };
  }

  #count(event: ParsedEvent): void {
    const summary = this.#summary;
    const { type, actor, facts } = event;
    summary.events++;
    if (type === 'prompt' && actor === 'user') summary.prompts++;
    if (type === 'tool_call') summary.tool_calls++;
    if (type === 'tool_error' && (facts.denied ?? null) === null) summary.failed_calls++;
    const tokens = tokensOf(event);
    if (!tokens) return;
    summary.input += tokens.input;
    summary.output += tokens.output;
    summary.cache_read += tokens.cacheRead;
    summary.cache_write += tokens.cacheWrite;
  }

  #notePaths({ seq, type, facts, payload }: ParsedEvent): void {
    const summary = this.#summary;
    const namesPaths = seq === 0 || (type === 'tool_call' && payload?.includes('"edits":['));
    const { project, worktree, edits } = asObject(namesPaths && dataOf({ payload }));
    if (seq === 0) [summary.folder, summary.root] = [pathOf(project), pathOf(worktree ?? project)];
    const call = labelOf(facts.call);
    if (call === null) return;
    if (type === 'tool_call') {
      for (const edit of asObjects(edits)) this.#propose(call, relative(pathOf(edit.path), summary.root));
    } else if (type === 'tool_result') {
      for (const path of this.#proposed.get(call) ?? []) this.#files.add(path);
      this.#proposed.delete(call);
    }
  }

  #propose(call: string, path: string | null): void {
    if (path !== null) this.#proposed.get(call)?.push(path) ?? this.#proposed.set(call, [path]);
  }
}

function pathOf(value: unknown): string | null {
  const path = asString(value);
  return path === undefined ? null : storable(path);
}

export function relative(path: string | null, root: string | null): string | null {
  const isInside = root !== null && (path?.startsWith(`${root}/`) || path?.startsWith(`${root}\\`));
  return path && isInside ? path.slice(root.length + 1) : path;
}

async function save(sql: Sql, summaries: Summary[]): Promise<void> {
  if (!summaries[0]) return;
  const updates = Object.keys(summaries[0]).map((column) => `${column} = excluded.${column}`);
  await sql.query(
    `INSERT INTO session_streams SELECT * FROM json_populate_recordset(NULL::session_streams, $1)
     ON CONFLICT (stream) DO UPDATE SET ${updates}`,
    JSON.stringify(summaries),
  );
}

function isSession({ name }: TeamStream): boolean {
  return !name.startsWith(OWN_PREFIX);
}

export function sessionRuns(runs: readonly Run[]): Run[] {
  return runs.filter(({ stream }) => isSession(stream));
}

export function hostOf({ header }: TeamStream): string | null {
  return labelOf(asObject(parseObject(header)?.agent).name);
}

export function tokensOf({ facts }: ParsedEvent): Tokens | undefined {
  if (facts.tokens === undefined) return undefined;
  const { input, output, cacheRead, cacheWrite } = asObject(facts.tokens);
  return {
    input: asCount(input),
    output: asCount(output),
    cacheRead: asCount(cacheRead),
    cacheWrite: asCount(cacheWrite),
  };
}
