// The places where no command may write its output.
import { ShadowError } from '../error.ts';
import { isSameFile } from '../files.ts';
import { digestKeyPath, ledgerPath, signingKeyPath } from '../ledger/keys/files.ts';

export function checkOutput(input: unknown, home: string): void {
  const { output } = input as { output?: unknown };
  if (typeof output !== 'string') return;
  const ledger = ['', '-wal', '-shm'].map((suffix) => ledgerPath(home) + suffix);
  const isOwn = [...ledger, signingKeyPath(home), digestKeyPath(home)].some((own) => isSameFile(output, own));
  if (!isOwn && output !== '-') return;
  const what = isOwn ? 'the ledger or its keys' : 'standard output';
  throw new ShadowError('USAGE', `the output file cannot be ${what}`, 'name another file');
}
