// npm start [-- PATH]: records a transcript into a scratch ledger, exports it, verifies it, and then breaks it.
// With --open it shows the dashboard on that ledger instead.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { SessionSummary } from '../src/index.ts';

const root = resolve(import.meta.dirname, '..');
// npm runs scripts from the package's folder, and says in INIT_CWD where the user was.
const here = process.env.INIT_CWD ?? process.cwd();
const isForBrowser = process.argv.includes('--open');
const given = process.argv.slice(2).flatMap((path) => (path === '--open' ? [] : resolve(here, path)));
const paths = given.length > 0 ? given : [join(root, 'examples/claude-code')];
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'shadow-demo-')));

function shadow(args: string[], expectedStatus = 0): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(root, 'dist/cli.cjs'), ...args], {
    cwd: folder,
    env: { ...process.env, SHADOW_HOME: join(folder, 'ledger') },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status === expectedStatus) return stdout + (args.includes('--json') ? '' : stderr);
  stop(stderr || stdout, status || 1);
}

function stop(message: string, status: number): never {
  console.error(message.trimEnd());
  rmSync(folder, { recursive: true });
  process.exit(status);
}

/** The commands' own advice would send the reader to a ledger that is not theirs. */
function step(title: string, args: string[], expectedStatus = 0): void {
  console.log(
    `\n${title}\n$ shadow ${args.map((arg) => (paths.includes(arg) ? relative(here, arg) : arg)).join(' ')}`,
  );
  console.log(
    shadow(args, expectedStatus)
      .replace(/^Next: .*\n/gm, '')
      .trimEnd(),
  );
}

async function browse(): Promise<never> {
  console.log('Filling a scratch ledger…');
  shadow(['import', ...paths]);
  const home = join(folder, 'ledger');
  if (given.length === 0) await (await import('./example.ts')).fillWithExample(folder, home);
  const server = spawn(process.execPath, [join(root, 'dist/cli.cjs'), 'browse', '--port', '0'], {
    cwd: folder,
    env: { ...process.env, SHADOW_HOME: home, SHADOW_EXAMPLE: given.length === 0 ? '1' : '' },
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill());
  const [status] = await once(server, 'exit');
  stop('The scratch ledger is removed.', status ?? 0);
}

if (isForBrowser) await browse();

step('1. Record the transcript into a scratch ledger.', ['import', ...paths]);
const [session] = JSON.parse(shadow(['sessions', '--limit', '1', '--json'])) as SessionSummary[];
if (!session) stop('The transcript holds no messages, so there is no session to show.', 1);
step('2. See what happened.', ['show', session.id]);

const [bundle] = JSON.parse(shadow(['export', session.id, '-o', 'session.json', '--json'])).bundles;
const [report] = JSON.parse(shadow(['export', session.id, '--html', '-o', 'report.html', '--json'])).bundles;
writeFileSync(join(folder, 'signer.pem'), shadow(['keys', 'show', '--pem']));
const verify = (file: string): string[] => ['verify', relative(folder, file), '--public-key', 'signer.pem'];
step('3. Export it as one file, and verify that as an auditor would.', verify(bundle.path));

const bytes = readFileSync(bundle.path);
const payloads = '"payloads":';
const text = '\\"text\\":\\"';
const salt = '\\"salt\\":\\"';
const after = (marker: string): number => bytes.indexOf(marker, bytes.indexOf(payloads)) + marker.length;
// The first letter of the first message, unless changing that would break the JSON around it.
const at =
  bytes.includes(text) && /\w/.test(String.fromCharCode(bytes[after(text)] ?? 0)) ? after(text) : after(salt);
bytes.write(bytes[at] === 0x61 ? 'b' : 'a', at);
writeFileSync(join(folder, 'changed.json'), bytes);
step('4. Change one byte of it, and verify again.', verify(join(folder, 'changed.json')), 1);

console.log(`
The HTML report   ${pathToFileURL(report.path)}
Its public key    ${join(folder, 'signer.pem')}

To see the dashboard on example data: npm start -- --open

To record your own sessions, type this in ${root}:
  npm install --global .
  shadow attach`);
