// Codex keeps a file for each thread: a session, a fork of one, or a subagent. Its ids are UUIDs of version 7,
// which begin with the time.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asString, type JsonObject } from '../../../json.ts';

export const TIMED_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f-]{21}$/;

export interface Thread {
  thread: string;
  /** Set while a fork repeats its parent's lines, which are the parent's work and tokens. Unix milliseconds. */
  copiedAt?: number;
}

/** A copy is written at once, and stamped with the time of the fork. */
const COPY_PAUSE_MS = 2000;
const DAY_MS = 86_400_000;

/** Goes by the line's thread, else by whether its turn is older than the fork, else by its time. */
export function isCopy(payload: JsonObject, at: number, state: Thread): boolean {
  const owner = asString(payload.thread_id);
  const turn = asString(payload.turn_id);
  if (state.copiedAt === undefined) return false;
  let isOwn = at > state.copiedAt + COPY_PAUSE_MS;
  if (owner) isOwn = owner === state.thread;
  else if (turn && TIMED_ID.test(turn)) isOwn = turn >= state.thread;
  state.copiedAt = isOwn ? undefined : Math.max(state.copiedAt, at || 0);
  return !isOwn;
}

/** A thread's file is under its local day in sessions/YYYY/MM/DD, or beside its parent's once archived. */
export function filesOf(threads: string[], parent: string): string[] {
  const days = threads.flatMap((thread) => {
    const start = Number.parseInt(thread.slice(0, 13).replace('-', ''), 16);
    return [-1, 0, 1].map((offset) => new Date(start + offset * DAY_MS).toISOString().slice(0, 10));
  });
  const folders = new Set([
    dirname(parent),
    ...days.map((day) => join(parent, '../../../..', ...day.split('-'))),
  ]);
  const endings = new Set(threads.map((thread) => `${thread}.jsonl`));
  return (threads.length > 0 ? [...folders] : [])
    .filter((folder) => existsSync(folder))
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => endings.has(name.slice(-42)))
        .map((name) => join(folder, name)),
    );
}
