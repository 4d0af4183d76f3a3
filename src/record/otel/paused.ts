// Every call repeats its history, so what was said during a pause must be known again, in any later trace.
import type { Appender, Lookups } from '../../ledger/appender.ts';
import { isoTime } from '../policy.ts';
import type { Scribe } from '../recorder.ts';
import { type Part, toolParts } from './messages.ts';
import type { TelemetryRecord } from './records.ts';
import type { Meaning } from './vocabularies.ts';

/** These come with every call, and are no part of a conversation. */
const SET_UP = ['system', 'developer', 'settings', 'tools'];

export class PausedParts {
  readonly #unsaved = new Set<string>();
  readonly #wasEverPaused: boolean;

  constructor(
    private readonly recorder: Scribe,
    private readonly log: Lookups,
  ) {
    this.#wasEverPaused = recorder.policy.pauses.all.some(({ project }) => project === null);
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  /** Keeps a keyed hash of each part that the record gave, or got, during a pause. */
  learn({ start, end }: TelemetryRecord, { input, output, tool, failure }: Meaning): void {
    if (!this.#wasEverPaused) return;
    const [request, result] = tool ? toolParts(tool, failure) : [];
    const given = this.#isPaused(start) ? [...input, request] : [];
    const got = this.#isPaused(end) ? [...output, result] : [];
    for (const part of [...given, ...got]) {
      if (part && !SET_UP.includes(part.role)) this.#unsaved.add(this.#nameOf(part));
    }
  }

  has(part: Part): boolean {
    if (!this.#wasEverPaused) return false;
    const name = this.#nameOf(part);
    return this.#unsaved.has(name) || this.log.cursor(name) !== undefined;
  }

  save(writer: Appender): void {
    for (const name of this.#unsaved) writer.setCursor(name, '');
    this.#unsaved.clear();
  }

  #isPaused(at: number | undefined): boolean {
    const time = isoTime(at) ?? new Date().toISOString();
    return this.recorder.policy.pauses.covering(undefined, time) !== undefined;
  }

  #nameOf(part: Part): string {
    return `paused/${this.recorder.ledger.digest(JSON.stringify(part)).slice(0, 16)}`;
  }
}
