// What makes a row the same row again, and a job the same job, so that nothing is submitted twice.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ShadowError } from '../../error.ts';
import { refresh } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { tryLock } from '../../ledger/session/file-lock.ts';
import type { Agent } from '../agent/agent.ts';
import type { Values } from './inputs.ts';
import { type JobRow, type RunEntry, runsIndex } from './runs-index.ts';
import { gistOf, sketchOf } from './spelling.ts';

const SENT = "state IN ('committing', 'uncertain', 'done')";

/** An agent's work on one site. It goes by the agent's name, so that it outlives a repair of the agent. */
export class Job {
  readonly #id: string;
  readonly #seen = new Map<string, number>();

  constructor(
    private readonly ledger: Ledger,
    agent: Agent,
    { url = agent.url, name = '' }: { url?: string; name?: string },
  ) {
    const [taught, start] = [new URL(agent.url), new URL(url)];
    this.#id = this.#digest([agent.name, start.href === taught.href ? taught.origin : start.href, name]);
  }

  /**
   * Keeps other processes out of the job during `work`; the system frees the lock of one that is killed.
   * `given` is any of its rows.
   */
  async alone<Result>(given: Values, work: () => Promise<Result>): Promise<Result> {
    const folder = join(this.ledger.home, 'locks');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const release = tryLock(join(folder, this.#id));
    if (!release) {
      throw new ShadowError('CONFLICT', 'another `shadow teach scale` is doing this job', 'let it finish');
    }
    try {
      refresh(this.ledger, [runsIndex]);
      this.#checkShape(given);
      return await work();
    } finally {
      release();
    }
  }

  /** Call it once for each row. Its place in the file plays no part, and identical rows are counted apart. */
  identify(given: Values): JobRow {
    const names = Object.keys(given).sort();
    const cells = names.map((name) => given[name] as string);
    const content = `${this.#digest(cells.map(sketchOf))}.${this.#digest(cells.map(gistOf))}`;
    const repeat = this.#seen.get(content) ?? 0;
    this.#seen.set(content, repeat + 1);
    return { job: this.#id, shape: this.#digest(names), row: `${content}.${repeat}` };
  }

  /** Rows that went out with other parameters could not be recognised. */
  #checkShape(given: Values): void {
    if (!this.#first(`shape != ? AND ${SENT}`, this.#digest(Object.keys(given).sort()))) return;
    throw new ShadowError(
      'CONFLICT',
      'this job has sent rows with other parameters, so it cannot tell which of these are done',
      'take the rows that are done out of the file, and start a new job with --job NAME',
    );
  }

  /** The run that may have submitted the row. */
  sent({ row }: JobRow): RunEntry | undefined {
    return this.#first(`row = ? AND ${SENT}`, row);
  }

  /** Finds a run whose row was sent and has left the file, and of which a row may be another spelling. */
  lookalikes(inFile: JobRow[]): (row: JobRow) => string | undefined {
    const present = new Set(inFile.map(({ row }) => row));
    const query = `SELECT id, row FROM teach_runs WHERE job = ? AND ${SENT}`;
    const sent = this.ledger.read(() => this.ledger.sql<{ id: string; row: string }>(query).all(this.#id));
    const sketchIn = (row: string): string => row.slice(0, row.indexOf('.'));
    const gone = new Map(
      sent.filter(({ row }) => !present.has(row)).map(({ id, row }) => [sketchIn(row), id]),
    );
    return ({ row }) => gone.get(sketchIn(row));
  }

  hasFailed({ row }: JobRow): boolean {
    return this.#first("row = ? AND state = 'escalated'", row) !== undefined;
  }

  #first(condition: string, value: string): RunEntry | undefined {
    const query = `SELECT * FROM teach_runs WHERE job = ? AND ${condition} LIMIT 1`;
    return this.ledger.read(() => this.ledger.sql<RunEntry>(query).get(this.#id, value));
  }

  #digest(parts: unknown[]): string {
    return this.ledger.digest(`teach\n${JSON.stringify(parts)}`);
  }
}
