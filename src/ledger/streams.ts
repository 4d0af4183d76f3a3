// A stream's row: its header, and where its chain ends.
import { ShadowError } from '../error.ts';
import type { Header } from '../evidence/format.ts';
import type { Ledger } from './ledger.ts';
import { schemaVersions } from './seal.ts';
import { Tampering } from './tampering.ts';

export interface Stream {
  readonly id: number;
  readonly name: string;
  /** Canonical JSON, whose hash starts the chain. */
  readonly header: string;
  length: number;
  head: string;
}

export function newHeader(name: string, agent: { name: string; version: string }, startedAt: string): Header {
  return {
    session_id: name,
    session_started_at_utc: startedAt,
    session_ended_at_utc: null,
    agent: { ...agent, identity_ref: null },
    models: [],
    environment_fingerprint: { os: process.platform, node_version: process.version, hostname_hash: null },
    schema_versions: schemaVersions(),
  };
}

/** Begins the name of each stream that is not an agent session (own-streams.ts). */
export const OWN_PREFIX = 'shadow/';

/** For a name that comes from outside. */
export function checkSessionId(id: string): void {
  checkStreamName(id);
  if (!id.startsWith(OWN_PREFIX)) return;
  throw new ShadowError(
    'INPUT_INVALID',
    `session ids that begin with "${OWN_PREFIX}" are reserved`,
    'choose another',
  );
}

export function checkStreamName(name: string): void {
  if (name.length > 0 && name.length <= 200 && name.isWellFormed() && !/[^ -~\xa0-\uffff]/.test(name)) return;
  const hint = 'use 1 to 200 characters, with no control characters';
  throw new ShadowError('INPUT_INVALID', `${JSON.stringify(name.slice(0, 40))} cannot be a session id`, hint);
}

/** The tree cannot show cheaply that an event is its stream's last, so the row carries a keyed hash. */
export function macOf(ledger: Pick<Ledger, 'digest'>, { name, header, length, head }: Stream): string {
  return ledger.digest(`stream\n${name}\n${header}\n${length}\n${head}`);
}

/** Throws if the row was edited, so that nothing is ever chained to a false head. */
export function findStream(ledger: Ledger, name: string): Stream | undefined {
  const row = ledger.sql<Stream & { mac: string }>('SELECT * FROM streams WHERE name = ?').get(name);
  if (row && row.mac !== macOf(ledger, row)) throw changedStream(name);
  return row;
}

export function changedStream(name: string): Tampering {
  return new Tampering('stream_changed', `the header or the end of ${name} was changed`, { stream: name });
}
