// The signed receipts of a board's rows: those in this ledger, and those that were committed beside the plan.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ShadowError } from '../error.ts';
import { fingerprint } from '../evidence/public-key.ts';
import { type Envelope, envelopeIn, type Receipt, signReceipt, verifyReceipt } from '../evidence/receipt.ts';
import type { Trust } from '../evidence/verify.ts';
import { tryGit } from '../git.ts';
import { asObject, asString } from '../json.ts';
import { dataOf, eventAt } from '../ledger/events.ts';
import { readersTrust } from '../ledger/keys/trusted.ts';
import { depthOf } from '../ledger/project.ts';
import { proveEvent } from '../ledger/prove.ts';
import { changedStream, findStream, OWN_PREFIX } from '../ledger/streams.ts';
import type { Board } from './board.ts';
import { identityOf } from './pins.ts';
import type { Place } from './place.ts';
import type { Row } from './plan/plan.ts';

/** One file for each row, so that two branches never write the same one. */
const RECEIPTS_FOLDER = 'PLAN.receipts';

export function receiptPath({ path }: Place, id: string): string {
  return join(dirname(path), RECEIPTS_FOLDER, `${id.slice(1)}.json`);
}

/** The row's receipts beside the nested plans, of which each may have a row with that id. */
export function nestedReceiptPaths({ path }: Place, id: string): string[] {
  const glob = `:(glob)*/**/${RECEIPTS_FOLDER}/${id.slice(1)}.json`;
  const listed = tryGit(dirname(path), ['ls-files', '-zco', '--exclude-standard', '--', glob]) ?? '';
  return [...new Set(listed.split('\0'))].filter(Boolean).map((relative) => join(dirname(path), relative));
}

/** A reader for each, by name. Those that a sparse checkout leaves off the disk come from Git. */
function receiptFiles({ path, isPrivate, repository }: Place): Map<string, () => Buffer> {
  const files = new Map<string, () => Buffer>();
  const ask = (...args: string[]): string => tryGit(dirname(path), args) ?? '';
  const indexed = repository?.mayBeSparse && !isPrivate ? ask('ls-files', '-t', '--', RECEIPTS_FOLDER) : '';
  for (const [, file = ''] of indexed.matchAll(/^S (.+)/gm))
    files.set(basename(file), () => Buffer.from(ask('cat-file', 'blob', `:./${file}`)));
  const folder = join(dirname(path), RECEIPTS_FOLDER);
  for (const entry of existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    if (entry.isFile()) files.set(entry.name, () => readFileSync(join(folder, entry.name)));
  return files;
}

export interface ReceiptSummary
  extends Pick<Receipt, 'kind' | 'seat' | 'session' | 'commit' | 'tree' | 'at'> {
  signer: string;
  /** False for a key that this machine has only seen in the receipt itself. */
  isTrusted: boolean;
  /** Of its event. Null where it came through Git. */
  leaf: number | null;
}

type Stored = Omit<ReceiptSummary, 'signer' | 'isTrusted'> & { row: string; identity: string };

export class Receipts {
  readonly #own = new Map<string, Stored[]>();
  readonly #files: ReturnType<typeof receiptFiles>;
  /** The names that this plan is known to have had. */
  readonly #entities: Set<string>;
  readonly #signer: string;
  #trust: Trust | undefined;

  constructor(private readonly board: Board) {
    for (const stored of board.select<Stored>('board_receipts', 'ORDER BY row, leaf')) {
      this.#own.set(stored.row, [stored, ...(this.#own.get(stored.row) ?? [])]);
    }
    this.#files = receiptFiles(board.place);
    this.#entities = new Set([board.place.entity]);
    this.#signer = fingerprint(board.ledger.signer.publicKey);
  }

  /** The ledger's acceptance stands whatever the file says. A committed receipt only backs a completed row. */
  of(row: Row): ReceiptSummary | undefined {
    const stored = this.#own.get(row.id);
    if (!stored && row.state !== 'completed') return undefined;
    const identity = stored && this.board.ledger.digest(identityOf(row));
    const own = stored?.find((candidate) => candidate.identity === identity);
    if (own) return summaryOf(own, { signer: this.#signer, isTrusted: true, leaf: own.leaf });
    const { receipt, signer, ok } = (row.state === 'completed' && this.#committed(row.id)) || {};
    if (!receipt || !signer || receipt.identity !== identityOf(row)) return undefined;
    return summaryOf(receipt, { signer, isTrusted: ok === true, leaf: null });
  }

  /** Whether any row was ever accepted under this id. */
  hasAny(id: string): boolean {
    return this.#own.has(id) || this.#committed(id)?.receipt?.row === id;
  }

  /** The latest under this id, for a row that has left the plan. */
  latestLeaf(id: string): number | undefined {
    return this.#own.get(id)?.[0]?.leaf ?? undefined;
  }

  /** What the committed file holds, unchecked. */
  envelopeOf(id: string): unknown {
    const read = this.#files.get(`${id.slice(1)}.json`);
    return read && envelopeIn(read());
  }

  #committed(id: string): ReturnType<typeof verifyReceipt> | undefined {
    const envelope = this.envelopeOf(id);
    if (!envelope) return undefined;
    this.#trust ??= readersTrust(this.board.ledger.home);
    const checked = verifyReceipt(envelope, this.#trust);
    return checked.receipt && this.#isOfThisProject(checked.receipt) ? checked : undefined;
  }

  /** A fork or a renamed origin is another entity with the same commits, which a shallow clone cannot show. */
  #isOfThisProject({ entity, commit, claimCommit }: Receipt): boolean {
    const { repository } = this.board.place;
    if (this.#entities.has(entity)) return true;
    const isHere = (id: string | null): boolean =>
      Boolean(id && repository && tryGit(repository.root, ['cat-file', '-t', '--', id]) === 'commit');
    const isShallow = repository !== undefined && depthOf(repository.gitFolder) === 'shallow';
    if (isShallow || isHere(claimCommit) || isHere(commit)) this.#entities.add(entity);
    return this.#entities.has(entity);
  }
}

function summaryOf(
  { kind, seat, session, commit, tree, at }: Receipt | Stored,
  origin: Pick<ReceiptSummary, 'signer' | 'isTrusted' | 'leaf'>,
): ReceiptSummary {
  return { kind, seat, session, commit, tree, at, ...origin };
}

/** The event is proved to be in the ledger before its receipt is signed. */
export function storedReceipt(
  board: Board,
  leaf: number,
): { receipt: Receipt; envelope: Envelope; output: string | null } {
  const { ledger } = board;
  return ledger.read(() => {
    const name = `${OWN_PREFIX}board/${board.id}`;
    const stream = findStream(ledger, name);
    const event = eventAt(ledger, leaf);
    if (!stream || event?.type !== 'board.accept') throw changedStream(name);
    proveEvent(ledger, stream, event);
    const { receipt, output } = asObject(dataOf(event));
    if (!receipt)
      throw new ShadowError(
        'NOT_FOUND',
        "the row is accepted, but its receipt's text was erased",
        'use a copy that was exported',
      );
    return {
      receipt: receipt as Receipt,
      envelope: signReceipt(receipt as Receipt, ledger.signer),
      output: asString(output) ?? null,
    };
  });
}

/** `row` is undefined if it has left the plan. The output is null where the receipt came through Git. */
export function exportReceipt(
  board: Board,
  id: string,
  row: Row | undefined,
): { receipt: Receipt; envelope: Envelope; output: string | null } {
  const receipts = new Receipts(board);
  const leaf = row ? receipts.of(row)?.leaf : receipts.latestLeaf(id);
  if (typeof leaf === 'number') return storedReceipt(board, leaf);
  const envelope = leaf === null ? receipts.envelopeOf(id) : undefined;
  const { receipt } = verifyReceipt(envelope, {});
  if (receipt) return { receipt, envelope: envelope as Envelope, output: null };
  throw new ShadowError(
    'NOT_FOUND',
    `${id} has no signed receipt in ${board.place.path}`,
    row ? 'claim it, and prove it' : 'run `shadow status` for the ids, and give another plan with --repo',
  );
}
