// Goes back to a backup. It is checked and given a new origin in a draft, and only then does anything change.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ShadowError } from '../../error.ts';
import { type Checkpoint, signCheckpoint } from '../../evidence/checkpoint.ts';
import { fingerprint, type PublicKey } from '../../evidence/public-key.ts';
import { type Ranges, toRanges } from '../../evidence/ranges.ts';
import { replaceFile } from '../../files.ts';
import { type ErasureNote, erasuresPath, recordErasure } from '../erasure/erase.ts';
import { heldWithKeys, keysAt, markErased } from '../erasure/erased-keys.ts';
import type { Index, Progress } from '../indexes.ts';
import { digestFrom, ledgerPath, replacedFolder } from '../keys/files.ts';
import { Ledger } from '../ledger.ts';
import { readNotes } from '../notes.ts';
import { eventsOfKind } from '../own-streams.ts';
import { listTokens, revokeToken } from '../tokens.ts';
import { verifyLedger } from '../verify-ledger.ts';
import { CHOICES, notABackup, readBackup } from './backup.ts';
import { citeRestored, lineageOf, sharedSize } from './lineage.ts';
import { copyRows, FILES, putInPlace, unlessBroken, withSource } from './replace.ts';
import { keysFor, type RestoreKeys } from './restore-keys.ts';

export interface RestoreOptions {
  indexes: readonly Index[];
  publicKey?: PublicKey;
  dryRun?: boolean;
  progress?: Progress;
}

export interface Restored {
  dryRun: boolean;
  /** The backup's checkpoint, time and signer. */
  from: Checkpoint & { at: string; signer: string };
  origin: string;
  /** Payloads in the backup that were erased since, and are left out. */
  erased: number;
  /** Tokens in the backup that are not known to be still valid. */
  revokedTokens: number;
  key: RestoreKeys['key'];
  /** How many events the ledger has that is replaced. Null if it cannot be read. */
  replacedEvents: number | null;
  /** Where that ledger is kept, if it is. */
  kept: string | null;
}

/** What can still be read of the ledger that is to be replaced. */
interface Present {
  ledger: Ledger;
  size: number;
  erasures: ErasureNote;
  validTokens: string[];
}

export function restore(home: string, path: string, options: RestoreOptions): Restored {
  const { indexes, dryRun = false, progress } = options;
  const backup = readBackup(path);
  const present = readPresent(home);
  const hasRecord = existsSync(ledgerPath(home)) && present?.size !== 0;
  const keys = keysFor(home, backup, hasRecord, options.publicKey);
  const known = [...readNotes<ErasureNote>(erasuresPath(home)), ...(present ? [present.erasures] : [])];

  mkdirSync(replacedFolder(home), { recursive: true, mode: 0o700 });
  const stamp = `${new Date().toISOString().replace(/\D/g, '')}-${process.pid}`;
  const [draftPath, keptPath] = ['draft', 'ledger'].map((name) =>
    join(replacedFolder(home), `${name}-${stamp}.db`),
  ) as [string, string];
  const draft = new Ledger(home, 0, {
    path: draftPath,
    signer: keys.signer,
    digest: digestFrom(backup.digestKey),
  });
  try {
    // A draft that is cut short is never read, so it need not be written twice.
    draft.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF');
    const origin = fill(draft, path, backup.checkpoint, keys, progress);
    const erased = draft.write((writer) => {
      const leaves = stillHeld(draft, known);
      for (const range of toRanges(leaves))
        draft.sql('DELETE FROM payloads WHERE leaf BETWEEN ? AND ?').run(...range);
      if (leaves.length > 0) recordErasure(writer, toRanges(leaves), { by: ['restore'] });
      markErased(draft, keysIn(known));
      return leaves.length;
    });
    const doubtful = validTokens(draft).filter((id) => !present?.validTokens.includes(id));
    for (const id of doubtful) revokeToken(draft, id);

    const keeps = hasRecord && !(present && unlessBroken(() => stillHeld(present.ledger, known).length > 0));
    if (!dryRun) {
      for (const name of CHOICES) {
        const text = backup.choices?.[name];
        if (typeof text === 'string' && !hasRecord && !existsSync(join(home, name)))
          replaceFile(join(home, name), text);
      }
      const live = keys.isSameLedger && keys.key === 'same' ? present?.ledger : undefined;
      putInPlace(draft, keys, { live, keptPath: keeps ? keptPath : undefined, indexes, progress });
    }
    const from = { ...backup.checkpoint, at: backup.at, signer: fingerprint(backup.publicKey) };
    const replacedEvents = hasRecord ? (present?.size ?? null) : 0;
    const kept = keeps ? keptPath : null;
    return {
      dryRun,
      from,
      origin,
      erased,
      revokedTokens: doubtful.length,
      key: keys.key,
      replacedEvents,
      kept,
    };
  } finally {
    present?.ledger.close();
    draft.close();
    for (const suffix of FILES) rmSync(draftPath + suffix, { force: true });
  }
}

function readPresent(home: string): Present | undefined {
  if (!existsSync(ledgerPath(home))) return undefined;
  return unlessBroken(() => {
    const ledger = new Ledger(home);
    const tokens = validTokens(ledger);
    return ledger.read(() => {
      const leaves = [...eventsOfKind(ledger, 'ledger')].flatMap(
        ({ extensions }): Ranges => JSON.parse(extensions).leaves ?? [],
      );
      const erasures = { logs: lineageOf(ledger), leaves, keys: keysAt(ledger, leaves) };
      return { ledger, size: ledger.tip().checkpoint.size, erasures, validTokens: tokens };
    });
  });
}

function validTokens(ledger: Ledger): string[] {
  return listTokens(ledger).flatMap(({ id, revokedAt }) => (revokedAt ? [] : [id]));
}

/** Returns the draft's origin. What it signs leaves the draft only if every event adds up to the backup's root. */
function fill(
  draft: Ledger,
  path: string,
  from: Checkpoint,
  { key }: RestoreKeys,
  progress?: Progress,
): string {
  const { origin } = draft.read(() => draft.tip()).checkpoint;
  try {
    withSource(draft, path, () => {
      copyRows(draft);
      draft.sql('UPDATE log SET checkpoint = ?').run(signCheckpoint({ ...from, origin }, draft.signer));
      // A transcript that was being followed may hold text that was erased since.
      draft.exec("DELETE FROM cursors WHERE name GLOB 'behind/*'");
    });
    verifyLedger(draft, { indexes: [], progress });
  } catch (cause) {
    throw cause instanceof ShadowError && cause.code === 'WRITE_FAILED' ? cause : notABackup(path, cause);
  }
  const keys = { key_chain: [...(draft.signer.chain ?? [])], new_key: key === 'new' };
  draft.write((writer) => citeRestored(writer, from, 'user', keys));
  return origin;
}

function keysIn(known: ErasureNote[]): string[] {
  return [...new Set(known.flatMap(({ keys = [] }) => keys))];
}

/** The leaves, in rising order, whose payloads the ledger has though they are known to be erased. */
function stillHeld(ledger: Ledger, known: ErasureNote[]): number[] {
  return ledger.read(() => {
    const lineage = lineageOf(ledger);
    const select = ledger.sql<{ leaf: number }>('SELECT leaf FROM payloads WHERE leaf BETWEEN ? AND ?');
    const held = known.flatMap(({ logs, leaves }) => {
      const shared = sharedSize(logs, lineage);
      return leaves.flatMap(([from, to]) =>
        select.all(from, Math.min(to, shared - 1)).map(({ leaf }) => leaf),
      );
    });
    return [...new Set([...held, ...heldWithKeys(ledger, keysIn(known))])].sort((a, b) => a - b);
  });
}
