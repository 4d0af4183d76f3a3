// Past runs, and a person's word on one that is uncertain.
import { isAlive } from '../../alive.ts';
import { ShadowError } from '../../error.ts';
import { dataOf, eventsOf } from '../../ledger/events.ts';
import { refreshIn } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { appendOwn } from '../../ledger/own-streams.ts';
import { findStream, OWN_PREFIX } from '../../ledger/streams.ts';
import type { StepReport } from '../perform/perform.ts';
import type { Attempt } from './attempt.ts';
import type { Values } from './inputs.ts';
import { runStream } from './log.ts';
import { type RunEntry, runsIndex, type Status } from './runs-index.ts';

/** An `interrupted` run was killed before it submitted anything. */
export type Standing = Status | 'running' | 'interrupted';

/** A part is null once it is erased. */
export interface Details {
  start?: { url: string; values: Values; by: string } | null;
  steps: StepReport[];
  end?: Attempt | null;
  /** A person said whether it was submitted. */
  isResolved: boolean;
}

export type RunSummary = Pick<RunEntry, 'id' | 'leaf' | 'agent' | 'at'> & { status: Standing } & Details;

/** No run takes this long, so a process with its id is another one. */
const LONGEST_RUN_MS = 3_600_000;

export function detailsOf(ledger: Ledger, id: string): Details {
  return ledger.read(() => {
    const stream = findStream(ledger, OWN_PREFIX + runStream(id));
    const events = stream ? [...eventsOf(ledger, stream)] : [];
    const all = <Data>(type: string): (Data | null)[] =>
      events.filter((event) => event.type === `teach.${type}`).map((event) => dataOf(event) as Data | null);
    return {
      start: all<Details['start']>('run')[0],
      steps: all<StepReport>('step').filter((step) => step !== null),
      end: all<Attempt>('end')[0],
      isResolved: all('resolve').length > 0,
    };
  });
}

/** False for a run whose commit came after the backup that the ledger was restored from. */
export function isOnRecord(ledger: Ledger, id: string): boolean {
  const query = "SELECT 1 FROM teach_runs WHERE id = ? AND state != 'started'";
  return ledger.read(() => ledger.sql(query).get(id)) !== undefined;
}

function standingOf({ state, pid, at }: RunEntry): Standing {
  if (state !== 'started' && state !== 'committing') return state;
  if (Date.now() - Date.parse(at) < LONGEST_RUN_MS && isAlive(pid)) return 'running';
  return state === 'started' ? 'interrupted' : 'uncertain';
}

function summaryOf(ledger: Ledger, entry: RunEntry): RunSummary {
  const { id, leaf, agent, at } = entry;
  return { id, leaf, agent, at, status: standingOf(entry), ...detailsOf(ledger, id) };
}

export interface RunFilter {
  agent?: string;
  uncertain?: boolean;
  /** A leaf. */
  before?: number;
  limit: number;
}

/** Newest first. */
export function listRuns(ledger: Ledger, { agent, uncertain, before, limit }: RunFilter): RunSummary[] {
  const query = `SELECT * FROM teach_runs WHERE leaf < ?1 AND (?2 IS NULL OR agent = ?2)
    ${uncertain ? "AND state IN ('committing', 'uncertain')" : ''} ORDER BY leaf DESC LIMIT ?3`;
  return ledger
    .sql<RunEntry>(query)
    .all(before ?? Number.MAX_SAFE_INTEGER, agent ?? null, limit)
    .map((entry) => summaryOf(ledger, entry))
    .filter(({ status }) => !uncertain || status === 'uncertain');
}

/** By any unique prefix of its id. */
export function findRun(ledger: Ledger, prefix: string): RunSummary {
  const query = "SELECT * FROM teach_runs WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2";
  const [entry, other] = ledger.sql<RunEntry>(query).all(prefix);
  if (entry && !other) return summaryOf(ledger, entry);
  throw other
    ? new ShadowError('AMBIGUOUS', `more than one run's id begins with "${prefix}"`, 'give more of it')
    : new ShadowError('NOT_FOUND', `no run's id begins with "${prefix}"`, 'run `shadow teach runs`');
}

/** A row that was not submitted is run again by the next `scale`. */
export function resolveRun(ledger: Ledger, prefix: string, wasSubmitted: boolean): RunSummary {
  return ledger.write((writer) => {
    refreshIn(writer, runsIndex);
    const { id, status } = findRun(ledger, prefix);
    if (status !== 'uncertain') {
      throw new ShadowError('CONFLICT', `run ${id} is ${status}`, 'only an uncertain run needs your word');
    }
    const extensions = { run: id, state: wasSubmitted ? 'done' : 'escalated' };
    appendOwn(writer, runStream(id), { type: 'teach.resolve', actor: 'user', extensions });
    writer.finish();
    refreshIn(writer, runsIndex);
    return findRun(ledger, id);
  });
}
