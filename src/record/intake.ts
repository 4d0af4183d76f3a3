// Stores what is read from files in groups, and keeps count of it.
import { advance, type Progress } from '../ledger/indexes.ts';
import type { Writer } from '../ledger/writer.ts';
import type { Dating } from './clock.ts';
import type { Sighting } from './drafts.ts';
import { RECORD_INDEXES } from './indexes.ts';
import type { Batch } from './policy.ts';
import type { Recorder, Tally } from './recorder.ts';

/** A commit costs a signature and a sync of the disk, and holds up hooks for as long as it takes. */
const EVENTS_PER_COMMIT = 3000;
const TEXT_PER_COMMIT = 3_000_000;

export class Intake {
  readonly files = new Set<string>();
  readonly sessions = new Set<string>();
  /** Events that the ledger did not have. */
  added = 0;
  skippedWhilePaused = 0;
  readonly damagedLines: { path: string; line: number; isTooLong?: boolean }[] = [];
  #batches: Batch[] = [];
  #events = 0;
  #text = 0;

  constructor(
    readonly recorder: Recorder,
    readonly options: { progress?: Progress; deadline?: number } = {},
  ) {}

  get isFull(): boolean {
    return this.#events >= EVENTS_PER_COMMIT || this.#text >= TEXT_PER_COMMIT;
  }

  get isOutOfTime(): boolean {
    return Date.now() > (this.options.deadline ?? Number.POSITIVE_INFINITY);
  }

  take(sighting: Sighting, now: string, dating?: Dating): void {
    if (sighting.drafts.length === 0) return;
    const batch = this.recorder.policy.prepare(sighting, now);
    if (dating) batch.dating = dating;
    if (batch.cwd && !this.sessions.has(batch.session)) this.recorder.policy.projectOf(batch.cwd);
    for (const { payload, extensions } of batch.items) {
      this.#text += payload?.length ?? 0;
      if (extensions.gap === 'paused') this.skippedWhilePaused++;
      else this.sessions.add(batch.parent ?? batch.session);
    }
    this.#events += batch.items.length;
    this.#batches.push(batch);
  }

  /** Stores what was taken, unless `isCurrent` says otherwise within the same transaction. */
  commit(tally: Tally, isCurrent: (writer: Writer) => boolean = () => true): boolean {
    const batches = this.#batches;
    [this.#batches, this.#events, this.#text] = [[], 0, 0];
    const added = this.recorder.ledger.write((writer) => {
      if (!isCurrent(writer)) return undefined;
      const count = batches.reduce((sum, batch) => sum + this.recorder.store(writer, batch, tally), 0);
      for (const index of RECORD_INDEXES) advance(writer, index);
      return count;
    });
    this.added += added ?? 0;
    this.options.progress?.(`Events recorded: ${this.added}`);
    return added !== undefined;
  }
}
