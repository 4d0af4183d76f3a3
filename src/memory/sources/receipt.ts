// A board's receipt as a source. It is the signed file beside the plan, which travels with the repository.
import { existsSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { findPlace, nestedReceiptPaths, receiptPath } from '../../board/index.ts';
import { ShadowError } from '../../error.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Project } from '../project.ts';
import { citeFile } from './file.ts';
import type { Source } from './source.ts';

/** `name` is the row's id, with or without its `~`. */
export function citeReceipt(ledger: Ledger, name: string, project: Project): Source | undefined {
  const row = /^~?(\w+)$/.exec(name)?.[1];
  const place = row && findPlace(project.folder, ledger.home);
  if (!place) return undefined;
  const paths = [receiptPath(place, `~${row}`), ...nestedReceiptPaths(place, `~${row}`)].filter(existsSync);
  // As for a board's command, the nearest plan above the folder is meant.
  const [nearest] = paths
    .filter((path) => (project.folder + sep).startsWith(dirname(dirname(path)) + sep))
    .sort((one, other) => other.length - one.length);
  if (!nearest && paths.length > 1) {
    const hint = "run this in that plan's folder, or cite the receipt as a file";
    throw new ShadowError('AMBIGUOUS', `several plans have a receipt for ~${row}: ${paths.join(', ')}`, hint);
  }
  const path = nearest ?? paths[0];
  const file = path && citeFile(path, project, ledger.digest);
  return file ? { kind: 'receipt', ref: `receipt:~${row}`, file: file.ref, hash: file.hash } : undefined;
}
