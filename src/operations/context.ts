import { readConfig } from '../config.ts';
import { ShadowError } from '../error.ts';
import { shadowHome } from '../home.ts';
import type { Index, Progress } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { ReadableLedger } from '../ledger/readable-ledger.ts';
import type { Caller } from '../memory/caller.ts';
import type { Recorder } from '../record/recorder.ts';
import type { Store } from '../record/store.ts';
import type { Redactor } from '../redact/index.ts';
import { lazy } from './lazy.ts';
import type { Team } from './team/replica.ts';

const backlog = lazy(() => import('../record/backlog.ts'));
const indexing = lazy(() => import('../ledger/indexes.ts'));
const redaction = lazy(() => import('../ledger/redactor.ts'));

export interface Surroundings {
  home?: string;
  /** Told how far long work has come. */
  progress?: Progress;
  /** Told of a problem that did not stop the operation. */
  warn?: (text: string) => void;
  /** How many milliseconds to wait for another process's write. */
  patience?: number;
  caller?: Caller;
  /** On a team's server, where there is no ledger to open. */
  team?: Team;
}

/** What an operation runs in. The ledger's code is loaded, and its file opened, only when first needed. */
export class Context {
  readonly home: string;
  readonly progress: Progress | undefined;
  readonly caller: Caller;
  readonly team: Team | undefined;
  readonly #asked = new Set<Index>();
  #ledger: Promise<ReadableLedger> | undefined;
  #hasCopied = false;
  #apart: Context | undefined;

  constructor(private readonly surroundings: Surroundings = {}) {
    this.home = shadowHome(surroundings.home);
    this.progress = surroundings.progress;
    this.team = surroundings.team;
    this.caller = surroundings.caller ?? { id: 'library', name: 'library' };
  }

  /** The same open ledger, for a call whose sender the way in knows. */
  calledBy(caller: Caller): Context {
    const context = new Context({ ...this.surroundings, caller });
    context.open = () => this.open();
    context.evidence = (...indexes) => this.evidence(...indexes);
    return context;
  }

  readonly warn = (text: string): void => this.surroundings.warn?.(text);

  /** For an operation that works on one machine and over a team alike. */
  async store(): Promise<Store> {
    if (this.team) return (await import('./team/replica.ts')).storeOf(this.team);
    return (await import('./local-store.ts')).localStore(this);
  }

  /** For reading: what hooks left waiting is taken in first, and `indexes` are brought up to date. */
  async ledger(...indexes: Index[]): Promise<Ledger> {
    const ledger = await this.open();
    for (const index of indexes) this.#asked.add(index);
    await this.#takeIn(ledger, (error) => ledger.standIn(error));
    // A copy may have been dropped since an earlier call, and with it what that call derived.
    this.#hasCopied ||= ledger.isCopy;
    await this.#refresh(ledger, this.#hasCopied ? [...this.#asked] : indexes);
    this.#hasCopied ||= ledger.isCopy;
    return ledger;
  }

  /** The same for evidence, which holds only what is on disk: if what waits cannot be recorded, it is left out. */
  async evidence(...indexes: Index[]): Promise<Ledger> {
    const shared = await this.open();
    this.#apart ??= new Context(this.surroundings);
    const ledger = shared.isCopy ? await this.#apart.open() : shared;
    await this.#takeIn(ledger, (error) => {
      throw error;
    });
    await this.#refresh(ledger, indexes);
    return ledger;
  }

  async #takeIn(ledger: Ledger, otherwise: (error: unknown) => Ledger): Promise<void> {
    const { takeInBacklog } = await backlog();
    await takeInBacklog(ledger, this.progress)
      .catch((error) => takeInBacklog(otherwise(error), this.progress))
      .catch((error) => {
        if (!(error instanceof ShadowError)) throw error;
        this.warn(`some events are still waiting to be recorded, and are left out: ${error.message}`);
      });
  }

  async #refresh(ledger: Ledger, indexes: Index[]): Promise<void> {
    (await indexing()).refresh(ledger, indexes, this.progress);
  }

  /** The built-in rules with the user's patterns, as they are now. */
  async redactor(): Promise<Redactor> {
    if (this.team) return this.team.scribe.policy.redact;
    return (await redaction()).loadRedactor(readConfig(this.home));
  }

  /** With the user's settings as they are now. */
  async recorder(): Promise<Recorder> {
    const [{ Recorder }, { Policy }] = [
      await import('../record/recorder.ts'),
      await import('../record/policy.ts'),
    ];
    const policy = await Policy.load(this.home);
    return new Recorder(await this.ledger(), policy);
  }

  /** The ledger as it is. */
  open(): Promise<Ledger> {
    if (this.team) {
      throw new ShadowError(
        'USAGE',
        "a team's server does not do this",
        'run it on the machine that it concerns',
      );
    }
    this.#ledger ??= import('../ledger/readable-ledger.ts')
      .then(({ ReadableLedger }) => new ReadableLedger(this.home, this.surroundings.patience))
      .catch((error) => {
        this.#ledger = undefined;
        throw error;
      });
    return this.#ledger.then((ledger) => {
      ledger.renew();
      return ledger;
    });
  }

  async close(): Promise<void> {
    const opening = this.#ledger;
    this.#ledger = undefined;
    (await opening)?.close();
    await this.#apart?.close();
  }
}
