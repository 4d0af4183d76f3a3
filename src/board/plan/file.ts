// Reads a plan's file, or says why it cannot be a plan.
import { lstatSync } from 'node:fs';
import { ShadowError } from '../../error.ts';
import { readInput } from '../../files.ts';

/** Parsing takes twenty times a plan's size. */
const MAX_BYTES = 32 * 2 ** 20;

export function readPlanBytes(path: string): Buffer {
  const invalid = (cause: string, hint: string): ShadowError =>
    new ShadowError('PLAN_INVALID', `${path} ${cause}`, hint);
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found && !found.isFile())
    throw invalid('is a link or a folder, not a regular file', 'put the plan itself there');
  if (found && found.size > MAX_BYTES) throw invalid('is larger than 32 MiB', 'move finished milestones out');
  const bytes = readInput(path);
  if (bytes.includes(0)) throw invalid('holds NUL bytes, so it is not UTF-8 text', 'save it as UTF-8');
  if (bytes.toString('latin1', 0, 18) === '# Shadow plan tree') {
    throw invalid('is a plan tree', 'turn it back into a plan with `shadow plan rollback` of Shadow 1.1.1');
  }
  return bytes;
}

export const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
