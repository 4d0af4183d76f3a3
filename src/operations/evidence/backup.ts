// Restoring belongs to a person, and a backup holds everything, so neither HTTP nor MCP offers these.
import { existsSync, statSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { parsePublicKey } from '../../evidence/public-key.ts';
import { followLinks, readUtf8 } from '../../files.ts';
import { isBackup, readBackup, writeBackup } from '../../ledger/backup/backup.ts';
import { restore as restoreLedger } from '../../ledger/backup/restore.ts';
import { noteCopy } from '../../ledger/erasure/copies.ts';
import { keyVariable } from '../../ledger/keys/files.ts';
import { verifyLedger } from '../../ledger/verify-ledger.ts';
import { enrolmentPath } from '../../team/sync/follow-up.ts';
import { INDEXES } from '../indexes.ts';
import { operation } from '../operation.ts';

const path = z.string().check(z.minLength(1));

export const backup = operation(
  'Copy the ledger to one file, even while it is being written.',
  z.strictObject({
    /** A file, or a folder to put one in. */
    output: z.optional(path),
    withKey: z.optional(z.boolean()),
  }),
  async ({ output = '.', withKey = false }, context) => {
    const { home, progress } = context;
    const file = destination(output, home);
    if (withKey && keyVariable()) {
      throw new ShadowError('USAGE', `the key comes from ${keyVariable()}`, 'back it up where it is kept');
    }
    const ledger = await context.evidence();
    // A bad backup must not replace a good one.
    verifyLedger(ledger, { indexes: [], progress });
    progress?.('Copying the ledger');
    writeBackup(ledger, file, withKey);
    const { checkpoint } = readBackup(file);
    noteCopy(home, file, { kind: 'backup', size: checkpoint.size }, context.warn);
    const { origin, size: events, root } = checkpoint;
    return { path: file, origin, events, root, bytes: statSync(file).size, withKey };
  },
);

function destination(output: string, home: string): string {
  const name = `shadow-backup-${new Date().toISOString().slice(0, 19).replaceAll(':', '')}Z.db`;
  const isFolder = /[\\/]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory();
  const file = followLinks(resolve(isFolder ? join(output, name) : output));
  if (file.startsWith(followLinks(home) + sep)) {
    throw new ShadowError(
      'USAGE',
      `a backup in ${home} would be lost with the ledger`,
      'choose another folder',
    );
  }
  const there = statSync(file, { throwIfNoEntry: false });
  // A device such as /dev/null has no size either, and would be replaced.
  if (there && !(there.isFile() && (there.size === 0 || isBackup(file)))) {
    throw new ShadowError('CONFLICT', `${file} exists, and is not a backup`, 'choose another name');
  }
  return file;
}

const TEAM_KNOWS_MORE =
  "The team's server keeps what was synced after this backup. If you resume or import a session from that time, " +
  'the server marks its new version as conflicting. To avoid that, go on in a new session.';

export const restore = operation(
  'Go back to a backup, less what was erased since.',
  z.strictObject({
    path,
    /** The path of a PEM key that must lead to the backup's signer. */
    publicKey: z.optional(path),
    dryRun: z.optional(z.boolean()),
  }),
  async ({ path, publicKey, dryRun }, context) => {
    const key = publicKey === undefined ? undefined : parsePublicKey(readUtf8(publicKey));
    // The file may be replaced, so this context must open it anew.
    await context.close();
    const { home, progress } = context;
    const restored = restoreLedger(home, resolve(path), {
      indexes: INDEXES,
      publicKey: key,
      dryRun,
      progress,
    });
    if (existsSync(enrolmentPath(home))) context.warn(TEAM_KNOWS_MORE);
    return restored;
  },
);
