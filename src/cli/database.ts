import { ShadowError } from '../error.ts';

/** The team's database, if the command is to work on one. */
export function databaseOf({ database }: { database?: string }): string | undefined {
  const url = (database ?? process.env.SHADOW_DATABASE_URL)?.trim();
  // As from an unset variable: going on with this machine's ledger would be a wrong result.
  if (database !== undefined && !url) throw new ShadowError('USAGE', '--database is empty', 'give its URL');
  return url || undefined;
}

/** `names` are options, as `options` spells them. */
export function refuseWithoutDatabase(options: object, ...names: string[]): void {
  const given = names.find((name) => name in options);
  if (!given) return;
  const flag = `--${given.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  throw new ShadowError('USAGE', `${flag} is for a team's server`, 'give --database URL, or leave it out');
}
