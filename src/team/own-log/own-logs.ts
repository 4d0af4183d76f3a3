// The server's own logs, for what comes by HTTP and OTLP. Each project has one, so that no id, key, count or chain
// of one project can be seen from another, and projects do not wait for each other's lock.
import { ShadowError } from '../../error.ts';
import type { Lookups } from '../../ledger/appender.ts';
import { citeRestored } from '../../ledger/backup/lineage.ts';
import { appendBatch } from '../../ledger/postgres/append.ts';
import type { Database, Sql, Transaction } from '../../ledger/postgres/database.ts';
import { writeCursors } from '../../ledger/postgres/logs.ts';
import { keepAccepted } from '../accepted.ts';
import { inGroups } from '../in-groups.ts';
import type { TeamKey } from '../key.ts';
import { Draft } from './draft.ts';
import { findOwnLog, lockOwnLog } from './lock.ts';
import { Stored } from './stored.ts';

type Job<Result = unknown> = (writer: Draft) => Result;
type Outcome = PromiseSettledResult<unknown>;

/** Bounds how long one transaction keeps other replicas waiting. */
const MAX_JOBS = 500;
/** These are no job's fault. */
const OF_THE_LOG = ['DATABASE_UNAVAILABLE', 'CONFIG_INVALID', 'LEDGER_TAMPERED', 'REFUSED'];

/** A null project is that of what belongs to none. */
export class OwnLogs {
  readonly #queues = new Map<string | null, (job: Job) => Promise<Outcome>>();

  constructor(
    private readonly database: Database,
    private readonly key: TeamKey,
  ) {}

  /** Resolves once the job's events are on disk. Concurrent jobs share one lock, one signature and one commit. */
  async write<Result>(project: string | null, job: Job<Result>): Promise<Result> {
    const queue =
      this.#queues.get(project) ?? inGroups(MAX_JOBS, (jobs: Job[]) => this.#commit(project, jobs));
    this.#queues.set(project, queue);
    return resultOf(await queue(job)) as Result;
  }

  /** For an event that must be committed with the caller's own changes. */
  async writeIn<Result>(transaction: Transaction, project: string | null, job: Job<Result>): Promise<Result> {
    const [outcome] = await this.#append(transaction, project, [job]);
    return resultOf(outcome as Outcome) as Result;
  }

  /** Sees one moment of the log, and takes no lock. */
  read<Result>(project: string | null, job: (log: Lookups) => Result): Promise<Result> {
    return this.database.snapshot(async (sql) => {
      const stored = new Stored((await findOwnLog(sql, project))?.id ?? 0, this.key.digest);
      return resultOf(await untilLoaded(sql, stored, () => settle(() => job(stored)))) as Result;
    });
  }

  async #commit(project: string | null, jobs: Job[]): Promise<Outcome[]> {
    try {
      return await this.database.transaction((transaction) => this.#append(transaction, project, jobs));
    } catch (reason) {
      if (reason instanceof ShadowError && OF_THE_LOG.includes(reason.code)) throw reason;
      if (jobs.length === 1) return [{ status: 'rejected', reason }];
      // The store refused an event. Halving finds the job at fault, and spares the others.
      const first = await this.#commit(project, jobs.slice(0, jobs.length >> 1));
      return [...first, ...(await this.#commit(project, jobs.slice(first.length)))];
    }
  }

  async #append(transaction: Transaction, project: string | null, jobs: Job[]): Promise<Outcome[]> {
    const { log, restored } = await lockOwnLog(transaction, project, this.key.signer);
    const stored = new Stored(log.id, this.key.digest);
    const { draft, citation, outcomes } = await untilLoaded(transaction, stored, () => {
      const draft = new Draft(log, stored, this.key.signer);
      const citation = settle(() => restored && citeRestored(draft, restored, 'system'));
      return { draft, citation, outcomes: jobs.map((job) => settle(() => draft.run(job))) };
    });
    resultOf(citation);
    const { leaves, cursors } = draft;
    if (leaves.length > 0) {
      const batch = { from: log.size, leaves, checkpoint: draft.checkpoint() };
      await appendBatch(transaction, log, batch, {
        projectOf: () => project,
        onStored: (grown, streams) => keepAccepted(transaction, this.key, grown, streams),
      });
    }
    await writeCursors(transaction, log, cursors);
    return outcomes;
  }
}

/** Only the last run counts: it is the one whose every lookup was answered truly. */
async function untilLoaded<Result>(sql: Sql, stored: Stored, run: () => Result): Promise<Result> {
  for (;;) {
    const result = run();
    if (!(await stored.load(sql))) return result;
  }
}

function settle(work: () => unknown): Outcome {
  try {
    return { status: 'fulfilled', value: work() };
  } catch (reason) {
    return { status: 'rejected', reason };
  }
}

function resultOf(outcome: Outcome): unknown {
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}
