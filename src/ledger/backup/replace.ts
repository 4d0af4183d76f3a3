// Puts a checked draft in the ledger's place.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { ShadowError } from '../../error.ts';
import { sweep } from '../erasure/sweep.ts';
import { dropUnknown, type Index, type Progress, refresh, reset } from '../indexes.ts';
import { currentSigner, keyEvents } from '../keys/events.ts';
import { ledgerPath } from '../keys/files.ts';
import { keepRevocation } from '../keys/trusted.ts';
import { Ledger } from '../ledger.ts';
import { quoted } from '../sqlite.ts';
import { checkLookups } from '../verify-ledger.ts';
import { TABLES, writeBackup } from './backup.ts';
import type { RestoreKeys } from './restore-keys.ts';

/** The endings of a database's files. */
export const FILES = ['-shm', '-wal', ''];

interface Placing {
  indexes: readonly Index[];
  progress?: Progress;
  /** The present ledger, if it can be refilled where it is. */
  live: Ledger | undefined;
  keptPath: string | undefined;
}

/** Refilling is one transaction, so a hook or a server that has the ledger open simply goes on in the new one. */
export function putInPlace(
  draft: Ledger,
  keys: RestoreKeys,
  { live, keptPath, indexes, progress }: Placing,
): void {
  const { home } = draft;
  const refill = (target: Ledger, keepAt?: string): Ledger => {
    checkLookups(target);
    withSource(target, draft.path, () => {
      if (currentSigner(target).publicKey !== draft.signer.publicKey) {
        throw new ShadowError('CONFLICT', 'the key was rotated during the restore', 'run it again');
      }
      if (keepAt) writeBackup(target, keepAt);
      copyRows(target);
      dropUnknown(target, indexes);
      for (const index of indexes) reset(target, index);
    });
    return target;
  };
  const startAnew = (): Ledger => {
    for (const suffix of FILES.filter((ending) => existsSync(ledgerPath(home) + ending))) {
      if (keptPath) renameSync(ledgerPath(home) + suffix, keptPath + suffix);
      else rmSync(ledgerPath(home) + suffix);
    }
    keys.install();
    return refill(new Ledger(home));
  };
  const restored = (live && unlessBroken(() => refill(live, keptPath))) ?? startAnew();
  try {
    for (const { statement } of keyEvents(restored))
      if (statement.type === 'revoke') keepRevocation(home, statement);
    refresh(restored, indexes, progress);
    sweep(restored);
  } finally {
    if (restored !== live) restored.close();
  }
}

/** Runs `work` under the ledger's lock, with another file attached as `source`. */
export function withSource(ledger: Ledger, source: string, work: () => void): void {
  ledger.exec(`ATTACH ${quoted(`${pathToFileURL(source)}?mode=ro`)} AS source`);
  try {
    ledger.locked(work);
  } finally {
    ledger.exec('DETACH source');
  }
}

/** Rows only, so that no index or trigger comes along unchecked. */
export function copyRows(ledger: Ledger): void {
  for (const table of TABLES) {
    ledger.exec(`DELETE FROM main.${table}; INSERT INTO main.${table} SELECT * FROM source.${table}`);
  }
}

/** A ledger that is damaged, tampered with or without its key is what a restore is for. */
export function unlessBroken<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    const broken = ['LEDGER_DAMAGED', 'LEDGER_TAMPERED', 'KEY_MISSING'];
    if (error instanceof ShadowError && broken.includes(error.code)) return undefined;
    throw error;
  }
}
