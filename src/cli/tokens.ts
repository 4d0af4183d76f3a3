import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { ShadowError } from '../error.ts';
import { findCheckout, projectId } from '../ledger/project.ts';
import type { Scope, TokenInfo } from '../ledger/tokens.ts';
import type { Role, TeamToken } from '../team/tokens.ts';
import type { Handler } from './command.ts';
import { databaseOf, refuseWithoutDatabase } from './database.ts';
import { localTime, oneLine, paint, table } from './terminal.ts';

interface Options {
  database?: string;
  scope?: string;
  role?: string;
  project?: string[];
  expires?: string;
}

export const create: Handler<Options> = async ({ args: [name], options, shadow, context }) => {
  const [database, { scope, role = scope, project, expires }] = [databaseOf(options), options];
  if (!database) refuseWithoutDatabase(options, 'role', 'project', 'expires');
  const rights = role
    ?.toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const projects = project
    ?.flatMap((list) => list.split(','))
    .map((one) => projectIn(one.trim(), context.home));
  const data = await (database
    ? shadow.createTeamToken({ database, name, roles: rights as Role[], projects, expires })
    : shadow.createToken({ name, scopes: rights as Scope[] }));
  const terms =
    'roles' in data
      ? `is for ${data.roles.join(' and ')} in ${data.projects?.join(', ') ?? 'every project'} until ${localTime(data.expiresAt)}`
      : `may ${data.scopes.join(' and ')}`;
  // Only the token goes to stdout, so that a script can take it with $(…).
  const text = (): string => {
    process.stderr.write(`Token ${data.id} ${terms}. Copy it now: it is not shown again.\n`);
    return data.token;
  };
  return { data, text };
};

/** A folder stands for the id under which machines record its sessions. */
function projectIn(given: string, home: string): string {
  if (!given.startsWith('.') && !isAbsolute(given)) return given;
  if (existsSync(given)) return projectId(findCheckout(resolve(given)), home);
  throw new ShadowError(
    'USAGE',
    `there is no folder ${given}`,
    "give a checkout's folder, or a project's name",
  );
}

export const list: Handler<Options> = async ({ options, shadow }) => {
  const database = databaseOf(options);
  const data = await (database ? shadow.listTeamTokens({ database }) : shadow.listTokens());
  const rows = data.map((token) => [
    paint('cyan', token.id),
    oneLine(token.name ?? '', 40),
    ...termsOf(token),
    token.revokedAt ? localTime(token.revokedAt) : 'isHeld' in token && token.isHeld ? 'held' : '',
  ]);
  const terms = database ? ['ROLES', 'PROJECTS', 'EXPIRES'] : ['SCOPES', 'CREATED'];
  const headings = ['ID', 'NAME', ...terms, 'REVOKED'];
  return {
    data,
    text: () => (rows.length > 0 ? table(rows, headings) : 'No tokens yet. Run `shadow token create`.'),
  };
};

function termsOf(token: TokenInfo | TeamToken): string[] {
  if ('scopes' in token) return [token.scopes.join(','), localTime(token.createdAt)];
  return [token.roles.join(','), oneLine(token.projects?.join(',') ?? 'all', 50), localTime(token.expiresAt)];
}

export const revoke: Handler<Options> = async ({ args: [id = ''], options, shadow }) => {
  const database = databaseOf(options);
  const data = await (database ? shadow.revokeTeamToken({ database, id }) : shadow.revokeToken({ id }));
  return {
    data,
    text: () => `${paint('green', '✓')} Token ${data.id} is ${data.changed ? '' : 'already '}revoked`,
  };
};

export const resume: Handler<Options> = async ({ options, shadow }) => {
  const data = await shadow.resumeTeamTokens({ database: databaseOf(options) });
  return { data, text: () => `${paint('green', '✓')} Tokens resumed: ${data.length}` };
};
