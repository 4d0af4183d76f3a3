// One run of an agent that is written in code, as a session.
import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { messageOf, ShadowError } from '../../error.ts';
import { randomHex } from '../../ledger/capture.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type Draft, system } from '../drafts.ts';
import type { Batch, Policy } from '../policy.ts';
import { spool } from '../spool.ts';
import type { AsyncFunction, Details, Observer, ObserverOptions, Receipt } from './api.ts';
import { checkEvent, checkWrapping, recordable } from './input.ts';
import { drafter, type Kind, type Observation } from './observation.ts';

export interface Surroundings {
  readonly ledger: Ledger;
  /** The user's settings as they are now. */
  readonly policy: Policy;
  /** The observers that have not ended. */
  readonly running: Set<Observer>;
  /** Takes a batch of one event, and its identity if the caller chose the nonce. False for a replay. */
  store(batch: Batch, nonceId?: string): Promise<boolean>;
}

/** Its methods need no `this`, so they can be passed around as callbacks. */
export function createObserver(options: ObserverOptions, shared: Surroundings): Observer {
  const { agent: host, version, session = randomUUID() } = options;
  const { ledger, running } = shared;
  const cwd = resolve(options.cwd ?? '.');
  const draftOf = drafter(host, options.subjectId, ledger.digest);
  let hasBegun = false;
  let lastAt = '';

  // These are synchronous, so that a value is recorded as it was at the call.
  function prepare(draft: Draft): Batch {
    const now = new Date().toISOString();
    const batch = shared.policy.prepare({ host, version, session, cwd, drafts: [draft] }, now);
    if (now < lastAt) for (const { extensions } of batch.items) extensions.clockJump = 'after';
    lastAt = now;
    return batch;
  }
  const observed = (observation: Observation): Batch => prepare(draftOf(observation, shared.policy.redact));

  function store(batch: Batch, nonceId?: string): Promise<boolean> {
    if (!running.has(observer)) {
      throw new ShadowError(
        'SESSION_SEALED',
        `the observer of ${session} has ended`,
        'open another observer',
      );
    }
    hasBegun = true;
    return shared.store(batch, nonceId);
  }

  async function observe(
    kind: Kind,
    action: string,
    value: unknown,
    details: Details = {},
  ): Promise<Receipt> {
    checkEvent(action, details);
    const own = details.nonce?.toLowerCase();
    const nonce = own ?? randomHex();
    const draft = draftOf({ kind, action, value, details, nonce }, shared.policy.redact);
    const batch = prepare(draft);
    const recorded = batch.items[0]?.extensions.gap === undefined;
    if (await store(batch, own && draft.identity.id)) return { nonce, recorded };
    const hint = 'if this is a retry, the first attempt is on record; otherwise use a new nonce';
    throw new ShadowError('NONCE_REPLAYED', `this subject has already used the nonce ${nonce}`, hint);
  }

  /** Never rejects: the function has run, and its caller must learn how. */
  async function keepOutcome(observation: Observation): Promise<void> {
    try {
      const batch = observed(observation);
      try {
        await store(batch);
      } catch {
        // The ledger is busy, damaged or closed. The next command or hook takes the event in.
        spool(shared.policy, { ...batch, at: new Date().toISOString() });
      }
    } catch (error) {
      const lost = `the ${observation.kind} of a call in session ${session} was not recorded`;
      process.emitWarning(`${lost}: ${messageOf(error)}`, 'ShadowWarning');
    }
  }

  function wrap<Fn extends AsyncFunction>(action: string, fn: Fn, details: Details = {}): Fn {
    checkWrapping(action, fn, details);
    async function wrapped(this: unknown, ...args: never[]): Promise<unknown> {
      const call = randomHex();
      const input = args.map(recordable);
      await store(observed({ kind: 'execution', action, value: input, details, nonce: call, call }));
      try {
        const value = await fn.apply(this, args);
        await keepOutcome({ kind: 'result', action, value, details, nonce: randomHex(), call });
        return value;
      } catch (error) {
        await keepOutcome({ kind: 'failure', action, value: error, details, nonce: randomHex(), call });
        throw error;
      }
    }
    // Frameworks read a function's name and length.
    Object.defineProperties(wrapped, { name: { value: fn.name }, length: { value: fn.length } });
    return wrapped as AsyncFunction as Fn;
  }

  async function end(reason?: string): Promise<void> {
    if (!running.delete(observer) || !hasBegun) return;
    await shared.store(prepare(system('session_end', { id: randomHex() }, { reason })));
  }

  const observer: Observer = {
    session,
    intent: (text, details) => observe('intent', text, undefined, details),
    execution: (action, input, details) => observe('execution', action, input, details),
    result: (action, output, details) => observe('result', action, output, details),
    failure: (action, error, details) => observe('failure', action, error, details),
    wrap,
    end,
  };
  running.add(observer);
  return observer;
}
