// PostgreSQL's errors as ours.
import { messageOf, ShadowError } from '../../error.ts';

/** SQLSTATEs that pass: connection, rollback, resources, shutdown or timeout, I/O, lock, read-only, idle. */
const PASSING = /^(08|40|53|57|58|55P03|25006|25P03)/;
/** What no retry mends, by its SQLSTATE or the driver's words, and what does. */
const REMEDIES: [RegExp, string][] = [
  [
    /^28|client password must/,
    'give its user and password in the URL, as in postgres://USER:PASSWORD@HOST/DATABASE',
  ],
  [/^3D000/, 'make it with `createdb`, or correct the last part of the URL'],
  [/^3F000|^42501/, 'make its user the owner, with ALTER DATABASE … OWNER TO …'],
  [/does not support SSL/, 'turn on TLS in PostgreSQL, or take sslmode out of the URL'],
  [/certificate/, "name the authority's certificate in the URL, as in ?sslmode=verify-full&sslrootcert=FILE"],
];

/** Only what PostgreSQL itself answered has a severity; all else is the connection's fault. */
export function explain(cause: Error & { code?: string; severity?: string }): never {
  const state = cause.severity && cause.code;
  const said = messageOf(cause) || cause.code;
  const [, remedy] = REMEDIES.find(([sign]) => sign.test(state || String(said))) ?? [];
  if (remedy) throw new ShadowError('CONFIG_INVALID', `the database refused: ${said}`, remedy, { cause });
  if (state && !PASSING.test(state)) throw cause;
  const hint = 'try again shortly; if it lasts, check that PostgreSQL runs and can be reached';
  throw new ShadowError('DATABASE_UNAVAILABLE', `the database is unavailable: ${said}`, hint, { cause });
}
