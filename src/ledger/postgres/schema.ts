// The team's tables. What was signed is kept as text, exactly: canonical JSON escapes all that PostgreSQL refuses.
import { ShadowError } from '../../error.ts';
import type { Sql } from './database.ts';

const LEDGER = `
  -- One machine's whole ledger, or the server's own. Its row is its lock. "mac" is the server's keyed hash of its
  -- key and checkpoint, which no one can write with the database alone.
  CREATE TABLE logs (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY, origin text NOT NULL UNIQUE,
    owner text NOT NULL, name text NOT NULL, key text NOT NULL, chain json NOT NULL,
    size bigint NOT NULL DEFAULT 0, edge text[] NOT NULL DEFAULT '{}', checkpoint text, cosignature text,
    mac text, first_hash text, enrolled_at timestamptz NOT NULL DEFAULT now(), appended_at timestamptz)
    WITH (fillfactor = 50);
  CREATE INDEX logs_related ON logs (first_hash);

  -- Its first "repeated" events came in another log first. "oldest" is the time of its oldest payload.
  CREATE TABLE streams (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, log integer NOT NULL, name text COLLATE "C" NOT NULL,
    header text NOT NULL, project text, length integer NOT NULL, head text NOT NULL,
    repeated integer NOT NULL, oldest text COLLATE "C", UNIQUE (name, log)) WITH (fillfactor = 80);
  CREATE INDEX streams_of_log ON streams (log);

  -- Each index here is paid for by every event. "unsent" is that only the payload's hash has come. Only erasure and
  -- late payloads leave dead rows, and by default those would stay until they were a fifth of all.
  CREATE TABLE events (
    leaf bigint NOT NULL, stream bigint NOT NULL, log integer NOT NULL, seq integer NOT NULL,
    erased boolean NOT NULL, unsent boolean NOT NULL, type text NOT NULL, at text COLLATE "C" NOT NULL,
    actor text NOT NULL, payload_hash bytea NOT NULL, hash bytea NOT NULL, extensions text NOT NULL,
    payload text COMPRESSION lz4, PRIMARY KEY (log, leaf), UNIQUE (stream, seq))
    WITH (autovacuum_vacuum_threshold = 0, autovacuum_vacuum_scale_factor = 0);
  -- The planner's statistics would otherwise keep samples of text that is later erased.
  ALTER TABLE events ALTER payload SET STATISTICS 0, ALTER extensions SET STATISTICS 0;

  CREATE TABLE nodes (
    position bigint, log integer, level smallint, hash bytea NOT NULL, PRIMARY KEY (log, level, position));

  -- "authority" is the keys of the log that recorded it.
  CREATE TABLE revocations (
    key text, log integer, signature text, authority text[] NOT NULL, statement json NOT NULL,
    PRIMARY KEY (key, log, signature));`;

/** Derived from events by src/record/team. */
const RECORD = `
  CREATE TABLE session_streams (
    stream bigint PRIMARY KEY, log integer NOT NULL, session text COLLATE "C" NOT NULL, grouped text,
    host text COLLATE "C", project text, folder text, root text, started_at text COLLATE "C" NOT NULL,
    last_at text COLLATE "C" NOT NULL, active_at text COLLATE "C" NOT NULL, ended_at text COLLATE "C" NOT NULL,
    events integer NOT NULL, prompts integer NOT NULL, tool_calls integer NOT NULL, failed_calls integer NOT NULL,
    input float8 NOT NULL, output float8 NOT NULL, cache_read float8 NOT NULL, cache_write float8 NOT NULL,
    files json NOT NULL, proposed json NOT NULL) WITH (fillfactor = 80);
  ALTER TABLE session_streams ALTER folder SET STATISTICS 0, ALTER root SET STATISTICS 0;
  CREATE INDEX sessions_by_id ON session_streams (session, log);
  CREATE INDEX sessions_by_time ON session_streams (started_at DESC, session);
  CREATE INDEX sessions_by_activity ON session_streams (last_at DESC);
  CREATE INDEX sessions_by_project ON session_streams (project, started_at DESC, session);
  CREATE INDEX project_folders ON session_streams (project, stream) WHERE folder IS NOT NULL;

  CREATE TABLE token_usage (
    quarter integer, stream bigint, model text, over integer, project text, host text,
    input float8 NOT NULL, output float8 NOT NULL, cache_read float8 NOT NULL, cache_write float8 NOT NULL,
    PRIMARY KEY (quarter, stream, model, over));

  -- Consecutive events of one stream. "terms" is null until they are indexed for search.
  CREATE TABLE passages (
    id bigint GENERATED ALWAYS AS IDENTITY, stream bigint, first_seq integer, last_seq integer NOT NULL,
    project text, host text, last_at float8 NOT NULL, terms tsvector, PRIMARY KEY (stream, first_seq));
  ALTER TABLE passages ALTER terms SET STORAGE EXTERNAL, ALTER terms SET STATISTICS 0;
  CREATE INDEX passages_waiting ON passages (id) WHERE terms IS NULL;
  CREATE INDEX passages_by_term ON passages USING gin (terms);`;

/** Used by src/team. */
const SERVER = `
  -- One row: the public half of the key that every replica signs with.
  CREATE TABLE team (is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only), key text NOT NULL);

  -- Null "projects" are all of them.
  CREATE TABLE tokens (
    id text PRIMARY KEY, hash text NOT NULL UNIQUE, name text, roles text[] NOT NULL, projects text[],
    created_at timestamptz NOT NULL DEFAULT now(), created_by text, expires_at timestamptz NOT NULL,
    revoked_at timestamptz);

  -- Browsers that are signed in to the dashboard. "token" is the hash of the token that each gave.
  CREATE TABLE sign_ins (hash text PRIMARY KEY, token text NOT NULL, expires_at timestamptz NOT NULL);

  -- The server's own logs, one for each project, and what their jobs keep that is not evidence.
  CREATE UNIQUE INDEX own_logs ON logs (name) WHERE owner = 'server';
  CREATE TABLE cursors (log integer, name text COLLATE "C", value text NOT NULL, PRIMARY KEY (log, name));

  -- Derived from events by src/credit/team. "loan" is a hash of the loan's id, until it is erased.
  CREATE TABLE decisions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, stream bigint NOT NULL, seq integer NOT NULL,
    project text, name text NOT NULL, verdict text NOT NULL, loan text, UNIQUE (seq, stream));
  ALTER TABLE decisions ALTER loan SET STATISTICS 0;
  CREATE INDEX decisions_by_loan ON decisions (loan);
  CREATE INDEX decisions_by_project ON decisions (project, id);`;

/** Derived from events by src/team/memory and src/overview. */
const FEEDS = `
  -- An event comes again when its payload arrives late or is erased. Readers know a row by its "mark".
  CREATE TABLE shares (
    no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, mark text NOT NULL UNIQUE DEFAULT gen_random_uuid(),
    stream bigint NOT NULL, seq integer NOT NULL, project text NOT NULL);
  CREATE INDEX shares_by_project ON shares (project, no);
  CREATE INDEX shares_by_event ON shares (stream, seq);

  -- Consecutive events of one stream that came together.
  CREATE TABLE arrivals (
    no bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, stream bigint NOT NULL, first_seq integer NOT NULL,
    events integer NOT NULL, project text, kind text NOT NULL);
  CREATE INDEX arrivals_by_project ON arrivals (project, no);
  CREATE INDEX arrivals_by_kind ON arrivals (kind, no) WHERE kind != 'session';`;

/** Of src/team/witness.ts and alarms.ts. */
const WITNESS = `
  -- The last checkpoint that came without its events.
  CREATE TABLE witnessed (log integer PRIMARY KEY, size bigint NOT NULL, checkpoint text NOT NULL);

  CREATE TABLE alarms (
    log integer, size bigint, kind text, via text, cause text NOT NULL, seen text, offered text NOT NULL,
    times integer NOT NULL DEFAULT 1, first_at timestamptz NOT NULL DEFAULT now(),
    last_at timestamptz NOT NULL DEFAULT now(), PRIMARY KEY (log, size, kind, via));`;

/** Changes whenever the database may have gone back in time: its cluster, its tables, and last its timeline. */
export const INCARNATION = `concat_ws(' ', (pg_control_system()).system_identifier, 'logs'::regclass::oid,
  greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline))`;

/** Replicas of format 1 that are still running can write to it. */
const RESTORES = `
  -- A session that "conflicts" tells again, and otherwise, what an earlier log of its machine told.
  ALTER TABLE streams ADD conflicts boolean NOT NULL DEFAULT false;
  ALTER TABLE session_streams ADD conflicts boolean;
  CREATE INDEX logs_by_key ON logs (key);

  -- A token works only in the incarnation that made or resumed it.
  ALTER TABLE tokens ADD incarnation text NOT NULL DEFAULT ${INCARNATION};`;

/** Entry n leads from version n to n + 1. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [[LEDGER, RECORD, SERVER, FEEDS, WITNESS].join('\n'), RESTORES];

/** Call it in a transaction. Replicas that start together take turns, and a newer schema is refused untouched. */
export async function migrate(sql: Sql, migrations = MIGRATIONS): Promise<void> {
  const [server] = await sql.query<{ encoding: string; release: number }>(`
    SELECT current_setting('server_encoding') AS encoding, current_setting('server_version_num')::int / 10000 AS release,
      pg_advisory_xact_lock(hashtextextended('shadow schema', 0))`);
  if (server?.encoding !== 'UTF8' || server.release < 14) {
    const cause = `the database is PostgreSQL ${server?.release} with the encoding ${server?.encoding}`;
    throw new ShadowError('CONFIG_INVALID', cause, "use PostgreSQL 14 or later, and ENCODING 'UTF8'");
  }
  await sql.query('CREATE TABLE IF NOT EXISTS migrations (version integer PRIMARY KEY)');
  const { length: version } = await sql.query('SELECT FROM migrations');
  if (version > migrations.length) {
    const cause = `the database has format ${version}, and this Shadow knows only up to ${migrations.length}`;
    throw new ShadowError('LEDGER_TOO_NEW', cause, 'upgrade Shadow');
  }
  for (const [before, migration] of [...migrations.entries()].slice(version)) {
    await sql.query(migration);
    await sql.query('INSERT INTO migrations VALUES ($1)', before + 1);
  }
}
