// What makes a row the same row again, and a job the same job, so that nothing is submitted twice.
import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import { eventAt } from '../../ledger/events.ts';
import { refresh } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { addNote, readNotes } from '../../ledger/notes.ts';
import { tryLock } from '../../ledger/session/file-lock.ts';
import type { Agent } from '../agent/agent.ts';
import { titleOf } from '../agent/wording.ts';
import { readAddress } from './address.ts';
import { editsOf, replacedBy } from './edits.ts';
import { detailsOf, isOnRecord } from './history.ts';
import type { Values } from './inputs.ts';
import type { SheetRow } from './rows.ts';
import { type JobRow, type RunEntry, runsIndex } from './runs-index.ts';
import { gistOf, sketchOf } from './spelling.ts';

const SENT = "state IN ('committing', 'uncertain', 'done')";

/** What each run says of its job, in keyed hashes that outlive an erasure. */
interface Marks {
  /** The name that the job was given. */
  series: string;
  site: string;
  page: string;
  /** The agent's commits, by which it is known under another name. */
  task: string;
  isTestSite: boolean;
  /** The file of its row, and what that file held. */
  sheet?: string;
}

/** A job as its latest run has it. */
type Known = Partial<Marks> & { job: string; agent: string; run: string; isBroken: boolean };

type Key = JobRow & Pick<Marks, 'sheet'>;

type Sent = Pick<RunEntry & JobRow, 'id' | 'leaf' | 'row' | 'state'>;

const sketchIn = (row: string): string => row.slice(0, row.indexOf('.'));

/** An agent's work on one site. It goes by the agent's name, so that it outlives a repair of the agent. */
export class Job {
  #id: string;
  readonly #marks: Marks;
  /** Single runs are a job of their own, which the unnamed job takes for a part of itself. */
  readonly #singles: string;
  readonly #notes: string;
  readonly #seen = new Map<string, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly agent: Agent,
    url = agent.url,
    private readonly name = '',
  ) {
    const { site, page, isTestSite } = readAddress(url);
    const isTaught = page === readAddress(agent.url).page;
    this.#id = this.#digest([agent.name, isTaught ? new URL(agent.url).origin : new URL(url).href, name]);
    this.#singles = this.#digest([agent.name, page]);
    this.#notes = join(ledger.home, 'sent', `${this.#digest([agent.name, site])}.jsonl`);
    const commits = agent.steps.flatMap(({ commit, target, key }) =>
      commit ? [target ? titleOf(target) : key] : [],
    );
    const [series, task] = [this.#digest([name]), this.#digest(commits)];
    this.#marks = { series, task, site: this.#digest([site]), page: this.#digest([page]), isTestSite };
  }

  /** Keeps other processes out of the job during `work`; the system frees the lock of one that is killed. */
  async alone<Result>(work: () => Promise<Result>): Promise<Result> {
    const { series, site, page } = this.#marks;
    const folder = join(this.ledger.home, 'locks');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const release = tryLock(join(folder, this.#digest([this.agent.name, site, series])));
    if (!release) {
      throw new ShadowError('CONFLICT', 'another `shadow teach scale` is doing this job', 'let it finish');
    }
    try {
      refresh(this.ledger, [runsIndex]);
      const begun = this.#kin().find(
        (other) => other.agent === this.agent.name && other.series === series && other.page === page,
      );
      this.#id = begun?.job ?? this.#id;
      return await work();
    } finally {
      release();
    }
  }

  /** A row's place in the file plays no part, and identical rows are counted apart. */
  identifyAll(path: string, rows: SheetRow[]): Key[] {
    const keys = rows.map(({ given }) => this.#identify(given));
    const [file, present] = [this.#digest([resolve(path)]), new Set(keys.map(({ row }) => row))];
    // A file that keeps none of the rows that it sent is new work under an old name.
    const kept = this.#sentBy(this.#id).find(
      ({ row, leaf }) => present.has(row) && this.#marksAt(leaf).sheet?.startsWith(file),
    );
    const sheet = kept ? this.#marksAt(kept.leaf).sheet : `${file}.${this.#digest([...present])}`;
    return keys.map((key) => ({ ...key, sheet }));
  }

  #identify(given: Values): JobRow {
    const names = Object.keys(given).sort();
    const cells = names.map((name) => given[name] as string);
    const content = `${this.#digest(cells.map(sketchOf))}.${this.#digest(cells.map(gistOf))}`;
    const repeat = this.#seen.get(content) ?? 0;
    this.#seen.set(content, repeat + 1);
    return { ...this.#marks, job: this.#id, shape: this.#digest(names), row: `${content}.${repeat}` };
  }

  /** For a run that a person or a program asked for by itself. */
  identifySingle(given: Values): JobRow {
    return { ...this.#identify(given), job: this.#singles, series: this.#singles } as JobRow;
  }

  /** Rows that went out with other parameters could not be recognised. */
  checkShape({ shape }: JobRow): void {
    if (!this.#first(this.#id, `shape != ? AND ${SENT}`, shape)) return;
    throw new ShadowError(
      'CONFLICT',
      'this job has sent rows with other parameters, so it cannot tell which of these are done',
      'take the rows that are done out of the file, and start a new job with --job NAME',
    );
  }

  /** Nothing shows that another address is another site, or another name another task. So a person must say. */
  checkUnsentElsewhere(rows: JobRow[]): void {
    const sketches = new Set(rows.map(({ row }) => sketchIn(row)));
    for (const other of this.#kin()) {
      const isOwn = other.job === this.#id || other.job === this.#singles;
      const isAsked = this.name !== '' && other.series !== this.#marks.series;
      // Single runs are never resumed.
      const mayResume = other.isBroken && other.job !== other.series;
      const wasTrial = other.isTestSite && other.site !== this.#marks.site && !mayResume;
      if (isOwn || isAsked || wasTrial) continue;
      const { length } = this.#sentBy(other.job).filter(({ row }) => sketches.has(sketchIn(row)));
      if (length === 0) continue;
      const where = detailsOf(this.ledger, other.run).start?.url ?? 'another address';
      throw new ShadowError(
        'CONFLICT',
        `another job sent ${length} of these rows, as ${other.agent} to ${where}; no row was run`,
        "to resume it, give the --url, --job and agent's name that it had; to send all rows here as well, add a new --job NAME",
      );
    }
  }

  /** The run that may have submitted the row. */
  sent({ row }: JobRow): (RunEntry & { isSingle?: true }) | undefined {
    const by = (job: string): RunEntry | undefined => this.#first(job, `row = ? AND ${SENT}`, row);
    const single = this.name ? undefined : by(this.#singles);
    return by(this.#id) ?? (single && { ...single, isSingle: true });
  }

  /** For each row, a run whose row was sent and has left the file, and of which it may be a respelling or an edit. */
  lookalikes(keys: Key[], rows: SheetRow[]): (string | undefined)[] {
    const [present, sent] = [new Set(keys.map(({ row }) => row)), this.#sentBy(this.#id)];
    const left = sent.filter(({ row }) => !present.has(row));
    const respelled = new Map(left.map(({ id, row }) => [sketchIn(row), id]));
    const [names, sheet] = [Object.keys(rows[0]?.given ?? {}), keys[0]?.sheet ?? ''];
    const isFrom = ({ leaf }: Sent, file: string): boolean =>
      this.#marksAt(leaf).sheet?.startsWith(file) === true;
    // What another file has sent is other work, unless it is in doubt. A file of one value may keep no row as it was.
    const file = names.length === 1 ? sketchIn(sheet) : sheet;
    const edited = left
      .filter((run) => run.state !== 'done' || isFrom(run, file))
      .map(({ id }) => ({ id, values: detailsOf(this.ledger, id).start?.values ?? {} }));
    const editOf = editsOf(
      edited,
      rows.map(({ values }) => values),
      names,
    );
    const placed = names.length === 1 ? sent.filter((run) => present.has(run.row) || isFrom(run, sheet)) : [];
    const replaced = replacedBy(placed, [...present]);
    return rows.map(
      ({ values }, at) => respelled.get(sketchIn((keys[at] as JobRow).row)) ?? editOf(values) ?? replaced[at],
    );
  }

  /** Fails before any row is begun, if none could be noted. */
  openNotes(): void {
    mkdirSync(dirname(this.#notes), { recursive: true, mode: 0o700 });
    addNote(this.#notes, {});
  }

  /** Notes beside the ledger, which a restore leaves as they are, that a run is about to submit its row. */
  noteSending({ row, series }: JobRow & Partial<Marks>, run: string): void {
    addNote(this.#notes, { series, row, run });
  }

  /** For each row, a run that began to submit it or its like, and that a restore has taken from the ledger. */
  forgotten(keys: JobRow[]): (string | undefined)[] {
    const own = [this.#marks.series, !this.name && this.#singles];
    const lost = readNotes<{ series: string; row: string; run: string }>(this.#notes).filter(
      ({ series, run }) => own.includes(series) && !isOnRecord(this.ledger, run),
    );
    const runs = new Map(lost.map(({ row, run }) => [sketchIn(row), run]));
    return keys.map(({ row }) => runs.get(sketchIn(row)));
  }

  hasFailed({ row }: JobRow): boolean {
    return this.#first(this.#id, "row = ? AND state = 'escalated'", row) !== undefined;
  }

  /** The jobs of this agent, and of any that may be it renamed. One that is broken has a row cut off or in doubt. */
  #kin(): Known[] {
    const query = `SELECT max(leaf) AS leaf, max(state IN ('committing', 'uncertain') OR state = 'started' AND
        leaf = (SELECT max(leaf) FROM teach_runs WHERE job = run.job AND row = run.row)) AS isBroken
      FROM teach_runs AS run WHERE job IS NOT NULL GROUP BY job HAVING max(${SENT})`;
    return this.ledger.read(() =>
      this.ledger
        .sql<{ leaf: number; isBroken: number }>(query)
        .all()
        .map(({ leaf, isBroken }): Known => ({ ...this.#marksAt(leaf), isBroken: isBroken > 0 }))
        .filter(
          ({ agent, task, page }) =>
            agent === this.agent.name || !task || (task === this.#marks.task && page === this.#marks.page),
        ),
    );
  }

  #marksAt(leaf: number): Omit<Known, 'isBroken'> {
    return JSON.parse(`${this.ledger.read(() => eventAt(this.ledger, leaf))?.extensions}`);
  }

  #sentBy(job: string): Sent[] {
    const query = `SELECT id, leaf, row, state FROM teach_runs WHERE job = ? AND ${SENT} ORDER BY leaf`;
    return this.ledger.read(() => this.ledger.sql<Sent>(query).all(job));
  }

  #first(job: string, condition: string, value: string): RunEntry | undefined {
    const query = `SELECT * FROM teach_runs WHERE job = ? AND ${condition} LIMIT 1`;
    return this.ledger.read(() => this.ledger.sql<RunEntry>(query).get(job, value));
  }

  #digest(parts: unknown[]): string {
    return this.ledger.digest(`teach\n${JSON.stringify(parts)}`);
  }
}
