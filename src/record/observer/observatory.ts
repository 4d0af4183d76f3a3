// What the observers of one ledger share: the user's current settings, and each commit.
import { resolve } from 'node:path';
import { readConfig } from '../../config.ts';
import { ShadowError } from '../../error.ts';
import type { Header } from '../../evidence/format.ts';
import { GroupCommit } from '../../ledger/group-commit.ts';
import { refresh } from '../../ledger/indexes.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { checkSessionId, findStream } from '../../ledger/streams.ts';
import { redact } from '../../redact/index.ts';
import { redactorWith } from '../../redact/patterns.ts';
import { Pauses } from '../pauses.ts';
import { type Batch, type Item, Policy } from '../policy.ts';
import { Recorder } from '../recorder.ts';
import type { Observer, ObserverOptions } from './api.ts';
import { checkOptions } from './input.ts';
import { noncesIndex, takeNonce } from './nonces.ts';
import { createObserver, type Surroundings } from './observer.ts';

/** A program that exits or crashes has no later turn in which to commit, and its last events say why it did. */
const unclosed = new Set<GroupCommit>();
process.on('exit', () => {
  for (const commits of unclosed) commits.flush();
});

export class Observatory implements Surroundings {
  readonly running = new Set<Observer>();
  readonly #commits: GroupCommit;
  #policy: Policy | undefined;
  #patterns = { source: '[]', redact };
  #hasIndexedNonces = false;

  constructor(readonly ledger: Ledger) {
    this.#commits = new GroupCommit(ledger);
    unclosed.add(this.#commits);
  }

  open(options: ObserverOptions): Observer {
    checkOptions(options);
    if (options.session !== undefined) this.#checkOwner(options.session, options.agent);
    // This may start git, which must not happen under the ledger's lock.
    this.policy.projectOf(resolve(options.cwd ?? '.'));
    return createObserver(options, this);
  }

  /** A program runs for days, so settings are read again for each burst of calls. */
  get policy(): Policy {
    if (this.#policy) return this.#policy;
    const { home } = this.ledger;
    const config = readConfig(home);
    const source = JSON.stringify(config.redact);
    if (source !== this.#patterns.source) this.#patterns = { source, redact: redactorWith(config.redact) };
    this.#policy = new Policy(this.#patterns.redact, config.hashesOnly, new Pauses(home), home);
    queueMicrotask(() => {
      this.#policy = undefined;
    });
    return this.#policy;
  }

  store(batch: Batch, nonceId?: string): Promise<boolean> {
    const { ledger, policy } = this;
    const item = batch.items[0] as Item;
    if (nonceId && !this.#hasIndexedNonces) {
      // The first look may have a whole ledger to index, which is too much for one transaction.
      refresh(ledger, [noncesIndex]);
      this.#hasIndexedNonces = true;
    }
    return this.#commits.write((writer) => {
      if (nonceId && !takeNonce(writer, nonceId)) return false;
      // An observed event arrives only once, so it needs no key. Keys are random, and slow every commit.
      const stream = item.extensions.gap === undefined && writer.stream(batch.session);
      if (stream) writer.append(stream, item);
      else new Recorder(ledger, policy).store(writer, batch);
      return true;
    });
  }

  async close(): Promise<void> {
    const endings = [...this.running].map((observer) => observer.end('closed'));
    this.#commits.flush();
    unclosed.delete(this.#commits);
    await Promise.all(endings);
  }

  #checkOwner(session: string, agent: string): void {
    checkSessionId(session);
    const stream = this.ledger.read(() => findStream(this.ledger, session));
    const owner = stream ? (JSON.parse(stream.header) as Header).agent.name : agent;
    if (owner === agent) return;
    const cause = `the session ${session} belongs to ${owner}, not to ${agent}`;
    throw new ShadowError('INPUT_INVALID', cause, 'give another session id, or none');
  }
}
