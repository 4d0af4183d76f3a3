// A team's tokens, for an admin over HTTP and for whoever has the database's URL.
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import type { Sql } from '../../ledger/postgres/database.ts';
import { redactText } from '../../redact/index.ts';
import * as tokens from '../../team/tokens.ts';
import type { Context } from '../context.ts';
import { parseMoment } from '../days.ts';
import { operation } from '../operation.ts';
import { openTeamDatabase } from './database.ts';
import { teamOf } from './replica.ts';

/** No route takes it. */
const database = z.optional(z.string());
/** It fits in a header, and in a list with commas. */
export const projectName = z
  .string()
  .check(z.regex(/^\w[\w.:/@-]{0,127}$/, 'expected 1 to 128 letters, digits or _ . : / @ -'));

export const createTeamToken = operation(
  "Make a bearer token for the team's server.",
  z.strictObject({
    database,
    name: z.optional(z.string().check(z.regex(/^[^\p{Cc}\p{Cs}]{1,100}$/u, 'expected 1 to 100 characters'))),
    roles: z._default(z.array(z.enum(tokens.ROLES, 'expected read, write or admin')).check(z.minLength(1)), [
      'write',
    ]),
    /** Without them, it is for every project. */
    projects: z.optional(z.array(projectName).check(z.minLength(1), z.maxLength(1000))),
    /** A span such as `90d`, a day, or a time with its zone. */
    expires: z._default(z.string(), '90d'),
  }),
  async ({ database: url, name, roles, projects, expires }, context) => {
    if (projects && roles.includes('admin')) {
      throw new ShadowError('USAGE', 'an admin has every project', 'give the roles read and write instead');
    }
    const expiresAt = parseMoment(expires, 1);
    if (Date.parse(expiresAt) <= Date.now()) {
      throw new ShadowError(
        'USAGE',
        `"${expires}" is not in the future`,
        'give a span such as 90d, or a later day',
      );
    }
    return withDatabase(url, context, (sql) =>
      tokens.createToken(sql, {
        name: name === undefined ? null : redactText(name),
        roles: [...new Set(roles)].sort(),
        projects: projects ? [...new Set(projects)].sort() : null,
        createdBy: context.team?.holder.id ?? null,
        expiresAt,
      }),
    );
  },
);

export const listTeamTokens = operation(
  "List the team's tokens.",
  z.strictObject({ database }),
  (input, context) => withDatabase(input.database, context, tokens.listTokens),
);

export const revokeTeamToken = operation(
  "Revoke one of the team's tokens, on every replica at once.",
  z.strictObject({ database, id: z.string().check(z.minLength(1)) }),
  ({ database: url, id }, context) => withDatabase(url, context, (sql) => tokens.revokeToken(sql, id)),
);

export const resumeTeamTokens = operation(
  "Let the team's tokens work again, after its database was restored.",
  z.strictObject({ database }),
  (input, context) => withDatabase(input.database, context, tokens.resumeTokens),
);

async function withDatabase<Result>(
  url: string | undefined,
  context: Context,
  work: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  if (url === undefined) return work(teamOf(context).database);
  const opened = await openTeamDatabase(url);
  return work(opened).finally(() => opened.close());
}
