// When recording was off. Past pauses are kept, so that a later import leaves those times out too.
import { existsSync, mkdirSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { ShadowError } from '../error.ts';
import { readText, replaceFile } from '../files.ts';
import { asObjects, parseObject } from '../json.ts';
import { findCheckout } from '../ledger/project.ts';
import { isWithin } from '../paths.ts';

export type Pause = {
  /** The project's folder, or null for everywhere. */
  project: string | null;
  from: string;
  /** Null while it lasts. */
  to: string | null;
  /** While it lasts: the machine's uptime at `from`, in seconds, which no change of the clock moves. */
  uptime?: number;
};

/** The clock and the uptime may differ by this much without the clock having been set. */
const DRIFT_MS = 2000;
/** A hook dates its event by its own start. */
const LIVE_MS = 10_000;

export class Pauses {
  readonly all: Pause[] = [];
  readonly #path: string;
  readonly #folders = new Map<string, string>();

  /** With `areKept` false there are none: a team's server is not paused with the machine that it runs on. */
  constructor(
    private readonly home: string,
    areKept = true,
  ) {
    this.#path = join(home, 'pauses.json');
    if (!areKept || !existsSync(this.#path)) return;
    const stored = parseObject(readText(this.#path));
    if (!stored) {
      const hint = 'correct or delete the file; until then nothing is recorded';
      throw new ShadowError('CONFIG_INVALID', `${this.#path} is not a JSON object`, hint);
    }
    this.all = asObjects(stored.pauses) as Pause[];
  }

  /** The pause that keeps out what happened in `cwd` at this time, or at some time from then `until`. */
  covering(cwd: string | undefined, at: string, until = at): Pause | undefined {
    return this.all.find(
      (pause) => holds(pause, at, until) && (pause.project === null || this.#isInProject(cwd, pause.project)),
    );
  }

  /** Returns whether that changed anything. */
  set(isPaused: boolean, project: string | null): boolean {
    const now = new Date().toISOString();
    const current = this.all.find((pause) => pause.project === project && pause.to === null);
    if (isPaused === (current !== undefined)) return false;
    if (current) this.all.splice(this.all.indexOf(current), 1, ...ended(current, now));
    else this.all.push({ project, from: now, to: null, uptime: uptime() });
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    replaceFile(this.#path, `${JSON.stringify({ pauses: this.all }, null, 2)}\n`);
    return true;
  }

  #isInProject(cwd: string | undefined, project: string): boolean {
    if (cwd === undefined) return false;
    const folder = this.#folders.get(cwd) ?? findCheckout(cwd).main;
    this.#folders.set(cwd, folder);
    return isWithin(project, folder);
  }
}

function holds(pause: Pause, at: string, until: string): boolean {
  const { from, to } = pause;
  const last = at > until ? at : until;
  if (to === null) return from <= last || startOf(pause) <= last;
  if (last < from || at >= to) return false;
  // An end that lies ahead was written before the clock was set back. What happens now is after it all the same.
  const now = Date.now();
  return !(Date.parse(to) > now && Math.abs(now - Date.parse(at)) < LIVE_MS);
}

/** When an open pause began by the clock as it is now, which may since have been set back. */
function startOf({ from, uptime: then }: Pause): string {
  if (then === undefined) return from;
  const seconds = uptime();
  // After a restart, it has lasted at least since that.
  const start = Date.now() - 1000 * (seconds >= then ? seconds - then : seconds);
  return start < Date.parse(from) - DRIFT_MS ? new Date(start - DRIFT_MS).toISOString() : from;
}

/** If the clock was set back meanwhile, transcripts may date what happened in it by either setting. */
function ended(pause: Pause, now: string): Pause[] {
  const { project, from } = pause;
  const start = startOf(pause);
  const byNewClock = { project, from: start, to: now };
  if (start === from) return [byNewClock];
  const length = Date.parse(now) - Date.parse(start);
  return [byNewClock, { project, from, to: new Date(Date.parse(from) + length).toISOString() }];
}
