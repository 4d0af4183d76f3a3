import { ShadowError } from '../error.ts';
import { Context } from '../operations/context.ts';
import { bindOperations, type Operations } from '../operations/index.ts';
import type { Invocation } from './command.ts';

/** The team's database, if the command is to work on one. */
export function databaseOf({ database }: { database?: string }): string | undefined {
  const url = (database ?? process.env.SHADOW_DATABASE_URL)?.trim();
  // As from an unset variable: going on with this machine's ledger would be a wrong result.
  if (database !== undefined && !url) throw new ShadowError('USAGE', '--database is empty', 'give its URL');
  return url || undefined;
}

/** With a database, `work` runs as it would for an admin on one of the team's replicas, and so needs their key. */
export async function hereOrOnTeam<Result>(
  { options, shadow, context: { warn } }: Invocation<{ database?: string; project?: string }>,
  work: (shadow: Operations) => Promise<Result>,
): Promise<Result> {
  const url = databaseOf(options);
  if (!url) return work(shadow);
  const { MASTER } = await import('../team/tokens.ts');
  const replica = await (await import('../operations/team/replica.ts')).openReplica(url);
  const context = new Context({ warn, team: { ...replica, holder: MASTER, project: options.project } });
  return work(bindOperations(context)).finally(() => replica.database.close());
}

/** `names` are options, as `options` spells them. */
export function refuseWithoutDatabase(options: object, ...names: string[]): void {
  const given = names.find((name) => name in options);
  if (!given) return;
  const flag = `--${given.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  throw new ShadowError('USAGE', `${flag} is for a team's server`, 'give --database URL, or leave it out');
}
