// npm run team: a throwaway PostgreSQL and two replicas to try a team's server on. Ctrl+C removes it all.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { newPrivateKey } from '../src/ledger/keys/signer.ts';
import { POSTGRES_REMEDY, postgresBin, startPostgres } from '../test/support/postgres.ts';

if (!postgresBin) {
  console.error(`PostgreSQL was not found: ${POSTGRES_REMEDY}.`);
  process.exit(1);
}

const root = resolve(import.meta.dirname, '..');
const cli = join(root, 'dist/cli.cjs');
const stopped = new Promise((stop) => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
});
const folder = mkdtempSync(join(tmpdir(), 'shadow-team-'));
const replicas: ChildProcess[] = [];
process.on('exit', () => {
  for (const replica of replicas) replica.kill('SIGKILL');
  rmSync(folder, { recursive: true, force: true });
});

console.log('Starting PostgreSQL and two replicas…');
const postgres = await startPostgres();
const admin = randomBytes(24).toString('hex');
const env = {
  ...process.env,
  SHADOW_HOME: join(folder, 'server'),
  SHADOW_DATABASE_URL: await postgres.createDatabase(),
  SHADOW_SIGNING_KEY: newPrivateKey(),
  SHADOW_SIGNING_KEY_FILE: '',
  SHADOW_TOKEN: admin,
};

async function startReplica(name: string): Promise<string> {
  const log = join(folder, `${name}.log`);
  const replica = spawn(process.execPath, [cli, 'serve', '--port', '0'], {
    env,
    stdio: ['ignore', 'pipe', openSync(log, 'w')],
  });
  replicas.push(replica);
  const [line] = await Promise.race([once(replica.stdout as Readable, 'data'), once(replica, 'exit')]);
  if (!Buffer.isBuffer(line)) throw new Error(`A replica did not start: ${readFileSync(log, 'utf8')}`);
  return String(line).trim();
}

const [one, two] = await Promise.all(['one', 'two'].map(startReplica));
const token = execFileSync(process.execPath, [cli, 'token', 'create', 'laptop'], { env, stdio: 'pipe' });
const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
writeFileSync(
  join(folder, 'env'),
  `export SHADOW_HOME=${quoted(join(folder, 'laptop'))} SHADOW_SYNC_TOKEN=${String(token).trim()}
ONE=${one} TWO=${two} EXAMPLES=${quoted(join(root, 'examples'))}
shadow() { ${quoted(process.execPath)} ${quoted(cli)} "$@"; }
admin() { curl -s -w '\\n' -H 'Authorization: Bearer ${admin}' -H 'Content-Type: application/json' "$@"; }
`,
);

console.log(`
Replicas     ${one} (process ${replicas[0]?.pid}) and ${two} (process ${replicas[1]?.pid})
Admin token  ${admin}
Database     ${env.SHADOW_DATABASE_URL}
Logs         ${join(folder, '{one,two}.log')}

Open either address and give the token to see the dashboard. In another terminal, which gets a scratch ledger:

  . ${quoted(join(folder, 'env'))}
  shadow import "$EXAMPLES/claude-code"
  shadow sync enrol $ONE && shadow sync share --all
  admin $TWO/api/sessions
  admin $TWO/api/loan-council -d '{"loan":{"credit_score":740,"debt_to_income":0.3,"loan_to_value":0.7,"amount":9000}}'
  admin $ONE/api/verify-decisions
  admin $ONE/api/tokens -d '{"name":"auditor","roles":["read"]}'
  curl -s $ONE/metrics | grep ^shadow_

Press Ctrl+C to stop, and remove it all.`);

await stopped;
await postgres.remove();
console.log('\nThe team is removed.');
process.exit(0);
