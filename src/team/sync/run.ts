// One sync at a time on a machine, and what came of the last.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ShadowError } from '../../error.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { readText, replaceFile } from '../../files.ts';
import { parseObject } from '../../json.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { tryLock } from '../../ledger/session/file-lock.ts';
import { type Enrolment, stillEnrolled } from './enrolment.ts';
import { greet, pinServer } from './greet.ts';
import { type Listener, pushEvents, pushPayloads } from './push.ts';

/** It only spares work and informs people, so losing it does no harm. */
export interface LastSync {
  /** How many events of this log the server acknowledged, and when. */
  origin?: string;
  size?: number;
  at?: string;
  /** The enrolment's revision and the server's incarnation, once it has every payload that it may. */
  settled?: string;
  failure?: { at: string; code: string; cause: string; hint: string };
}

export interface Pushed {
  /** New to the server. */
  events: number;
  /** Of events that went earlier, as hashes. */
  payloads: number;
  /** All that the server holds, and has cosigned. */
  size: number;
}

const POLL_MS = 100;

export const lastSyncPath = (home: string): string => join(home, 'sync.json');

export function readLastSync(home: string): LastSync {
  return (existsSync(lastSyncPath(home)) && parseObject(readText(lastSyncPath(home)))) || {};
}

function noteSync(home: string, change: LastSync): void {
  replaceFile(lastSyncPath(home), `${JSON.stringify({ ...readLastSync(home), ...change })}\n`);
}

/** Waits for a sync that is under way. A failure is noted, since in the background no one sees it. */
export async function inTurn<Result>(home: string, work: () => Promise<Result>): Promise<Result> {
  let release = lock(home, 'sync');
  for (; !release; release = lock(home, 'sync')) await sleep(POLL_MS);
  try {
    return await work();
  } catch (error) {
    const { code = 'UNEXPECTED', hint = 'run `shadow sync`' } = error instanceof ShadowError ? error : {};
    if (code !== 'NOT_ENROLLED')
      noteSync(home, { failure: { at: new Date().toISOString(), code, cause: messageOf(error), hint } });
    throw error;
  } finally {
    release();
  }
}

/** Returns how to give up the place, or undefined if another sync waits there, and so will send all that this one would. */
export function joinQueue(home: string): (() => void) | undefined {
  return lock(home, 'sync-next');
}

function lock(home: string, name: string): (() => void) | undefined {
  mkdirSync(join(home, 'locks'), { recursive: true, mode: 0o700 });
  return tryLock(join(home, 'locks', name));
}

/** Call it `inTurn`. */
export async function syncLedger(ledger: Ledger, known: Enrolment, listener: Listener): Promise<Pushed> {
  const { home } = ledger;
  const greeted = await greet(ledger, known, fingerprint(known.key));
  const enrolment = greeted.key === known.key ? known : pinServer(home, stillEnrolled(home, known), greeted);
  const { origin } = greeted;
  const last = readLastSync(home);
  const lost = last.origin === origin ? (last.size ?? 0) - greeted.size : 0;
  if (lost > 0)
    listener.warn(`the server has lost ${lost} events that it had acknowledged; they are sent again`);
  const { sharing, revision } = enrolment;
  const terms = `${revision} ${greeted.incarnation}`;
  const isSettled = last.origin === origin && last.settled === terms && lost <= 0;
  if (!isSettled) noteSync(home, { settled: undefined });

  const size = await pushEvents(ledger, enrolment, greeted, listener);
  noteSync(home, { origin, size, at: new Date().toISOString(), failure: undefined });
  const mayLack =
    !isSettled && greeted.size > 0 && (sharing.all || sharing.own || sharing.projects.length > 0);
  const payloads = mayLack ? await pushPayloads(ledger, enrolment, origin, listener) : 0;
  if (!isSettled) noteSync(home, { settled: terms });
  return { events: Math.max(0, size - greeted.size), payloads, size };
}
