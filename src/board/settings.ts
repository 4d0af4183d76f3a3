// shadow.yaml, at a repository's root. It labels how work is to be reviewed, and changes no behaviour.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { ShadowError } from '../error.ts';
import { readUtf8 } from '../files.ts';
import { isObject } from '../json.ts';

const DEFAULT_LENSES = ['thermo', 'ponytail'];
const MAX_BYTES = 64 * 1024;

export interface Settings {
  /** Null where there is no file, and these are the defaults. */
  source: string | null;
  version: 1;
  adversarial_lenses: string[];
}

export function readSettings(root: string): Settings {
  const path = join(root, 'shadow.yaml');
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found) return { source: null, version: 1, adversarial_lenses: DEFAULT_LENSES };
  const invalid = (cause: string): ShadowError =>
    new ShadowError('CONFIG_INVALID', `${path} ${cause}`, 'correct the file, or delete it');
  if (!found.isFile() || found.size > MAX_BYTES) throw invalid('must be a regular file of at most 64 KiB');

  const document = parseDocument(readUtf8(path, 'CONFIG_INVALID'));
  if (document.errors[0]) throw invalid(`is not YAML: ${document.errors[0].message.split('\n')[0]}`);
  const given: unknown = document.toJS() ?? {};
  if (!isObject(given)) throw invalid('must hold keys and values');
  const { version = 1, 'adversarial-lenses': listed = DEFAULT_LENSES, ...others } = given;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined)
    throw invalid(`has the unknown key "${unknown}"; the keys are version and adversarial-lenses`);
  if (String(version) !== '1') throw invalid('must have version 1');
  const lenses = String(listed ?? '')
    .split(',')
    .map((lens) => lens.trim());
  if (
    lenses.length > 8 ||
    new Set(lenses).size < lenses.length ||
    !lenses.every((lens) => /^[a-z][a-z0-9-]*$/.test(lens))
  ) {
    throw invalid('must give adversarial-lenses as 1 to 8 different lowercase names');
  }
  return { source: path, version: 1, adversarial_lenses: lenses };
}
