/** The acts that belong to a person, because they change the record or who may write it. */
import type { Path } from '../places.ts';
import { type Rules, readArguments } from './call.ts';
import { touch } from './files.ts';

const PERSON_ONLY = [
  'approve',
  'answer',
  'browse',
  'erase',
  'forget',
  'pause',
  'detach',
  'backup',
  'restore',
  'token',
  'sync enrol',
  'sync share',
  'sync unshare',
  'sync leave',
  'keys rotate',
  'keys delegate',
  'keys revoke',
  'keys trust',
  'memory approve',
  'teach resolve',
  'memory share',
  'memory unshare',
  'credit policy sign',
];

export const shadow: Rules = {
  'shadow shadow-ledger': ({ args, scope }) => {
    const { operands, has, values } = readArguments(args, '-o --output --reason');
    touch('write', values('-o --output'), scope);
    const isPersonOnly = [1, 2, 3].some((words) => PERSON_ONLY.includes(operands.slice(0, words).join(' ')));
    if (isPersonOnly && !has('-h --help')) scope.flag('personOnly');
  },
};

/** Whether this file is Shadow's command line. */
export function isShadowScript(path: Path): boolean {
  return /(?:^|\/)(?:shadow(?:-ledger)?\/dist\/cli\.cjs|shadow)$/.test(path.slice(-3).join('/'));
}
