// The database as one caller may see it. This is the only place where a token's projects limit what is read.
import type { Sql } from './database.ts';

/** A stream without a project is seen only by `all`. */
export type Projects = 'all' | readonly string[];

/** Every table that says anything of a stream, and how its rows belong to a project. */
const BY_PROJECT = [
  'streams',
  'session_streams',
  'token_usage',
  'passages',
  'decisions',
  'shares',
  'arrivals',
];
const BY_STREAM = ['events'];

/** Within a query, each of those tables' names stands for its visible rows alone, so no query can forget to ask. */
export class Scope implements Sql {
  constructor(
    private readonly sql: Sql,
    readonly projects: Projects,
  ) {}

  query<Row = unknown>(text: string, ...values: unknown[]): Promise<Row[]> {
    if (this.projects === 'all') return this.sql.query(text, ...values);
    const narrow = (table: string, condition: string): string =>
      `${table} AS NOT MATERIALIZED (SELECT * FROM ${table} WHERE ${condition})`;
    const visible = [
      ...BY_PROJECT.map((table) => narrow(table, `project = ANY($${values.length + 1}::text[])`)),
      ...BY_STREAM.map((table) => narrow(table, 'stream IN (SELECT id FROM streams)')),
    ];
    return this.sql.query(
      `WITH ${visible.join(', ')} ${text.replace(/^\s*WITH\b/, ',')}`,
      ...values,
      this.projects,
    );
  }
}
