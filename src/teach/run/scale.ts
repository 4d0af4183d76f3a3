// One run for each row, several at once. A row that may have been submitted is never run again.
import type { Browser } from 'playwright-core';
import { type BrowserOptions, launchBrowser } from '../browser/launch.ts';
import { detailsOf } from './history.ts';
import type { Values } from './inputs.ts';
import type { Job } from './job.ts';
import type { SheetRow } from './rows.ts';
import { type RunResult, runAgent, type Setting } from './run.ts';
import type { JobRow, Status } from './runs-index.ts';

export interface RowResult extends Partial<Omit<RunResult, 'status'>> {
  row: number;
  values: Values;
  status: Status | 'skipped';
  /** An earlier command ran it. */
  isEarlier?: boolean;
}

export interface ScaleOptions extends BrowserOptions {
  /** The file that they came from. */
  rows: string;
  concurrency: number;
  /** Once aborted, no more rows are begun. */
  signal?: AbortSignal;
  /** Told once nothing stands in the way of the job. */
  onStart(): Promise<void>;
  /** Told of each row, in the file's order. */
  onResult(result: RowResult): void;
}

/** So many new failures in a row point to the site or a secret, not to the rows. */
const FAILURES_BEFORE_HALT = 10;

const KILLED = 'it was interrupted after it had begun to submit';
const SINGLE = '`teach run` had sent these values, so they were not sent again';
const FORGOTTEN = 'a run began to submit it after the backup that this ledger was restored from';
const RESPELLED = 'an earlier run sent what may be the same row, respelled or with one value changed';

/** Call it inside `job.alone`. */
export async function scale(
  setting: Setting,
  job: Job,
  rows: SheetRow[],
  options: ScaleOptions,
): Promise<void> {
  const keys = job.identifyAll(options.rows, rows);
  job.checkShape(keys[0] as JobRow);
  const [lookalikes, forgotten] = [job.lookalikes(keys, rows), job.forgotten(keys)];
  if (!setting.dryRun) job.checkUnsentElsewhere(keys.filter((key, at) => !job.sent(key) && !lookalikes[at]));
  if (!setting.dryRun) job.openNotes();
  await options.onStart();
  const finished = new Map<number, RowResult>();
  let [begun, reported, failures] = [0, 0, 0];
  let halt: string | undefined;
  let browser: Promise<Browser> | undefined;

  async function resultOf({ values }: SheetRow, at: number): Promise<Omit<RowResult, 'row' | 'values'>> {
    const [key, lookalike] = [keys[at] as JobRow, lookalikes[at]];
    const sent = job.sent(key);
    if (sent) {
      const { end } = detailsOf(setting.ledger, sent.id);
      const isDone = sent.state === 'done';
      const kept = isDone
        ? { collected: end?.collected, downloads: end?.downloads, reason: sent.isSingle && SINGLE }
        : { reason: KILLED, ...end };
      return { ...kept, id: sent.id, status: isDone ? 'done' : 'uncertain', isEarlier: true };
    }
    if (forgotten[at]) return { status: 'skipped', id: forgotten[at], reason: FORGOTTEN };
    if (lookalike) return { status: 'skipped', id: lookalike, reason: RESPELLED };
    if (options.signal?.aborted) halt ??= 'the job was stopped';
    if (halt) return { status: 'skipped', reason: halt };
    // A row that failed before does not count, or it would keep those below it from ever running.
    const isNew = !job.hasFailed(key);
    browser ??= launchBrowser(options);
    const result = await runAgent(await browser, setting, values, job, key);
    failures = result.reason === undefined ? 0 : failures + Number(isNew);
    if (failures >= FAILURES_BEFORE_HALT)
      halt ??= `${FAILURES_BEFORE_HALT} rows had failed, one after another`;
    return result;
  }

  async function work(): Promise<void> {
    try {
      while (begun < rows.length) {
        const at = begun++;
        const row = rows[at] as SheetRow;
        finished.set(at, {
          row: row.number,
          values: row.given,
          ...(await resultOf(row, at)),
        });
        for (; finished.has(reported); finished.delete(reported++))
          options.onResult(finished.get(reported) as RowResult);
      }
    } catch (error) {
      begun = rows.length;
      throw error;
    }
  }

  // After a fault the other runs still come to their end, so that they are not left uncertain.
  const workers = await Promise.allSettled(Array.from({ length: options.concurrency }, work));
  await (await browser)?.close();
  for (const worker of workers) if (worker.status === 'rejected') throw worker.reason;
}
