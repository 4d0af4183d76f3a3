// Doctor's checks of SHADOW_HOME. They make nothing that was not there.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { obstacleTo, readText, unwritable } from '../../files.ts';
import { ledgerPath, loadSigner, ownPublicKey } from '../../ledger/keys/files.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { VERSION } from '../../version.ts';
import { Pauses } from '../pauses.ts';
import { Policy } from '../policy.ts';
import { spooled } from '../spool.ts';
import { check, failed, ok, type Verdict, warning } from './check.ts';
import type { Check, Machine } from './contract.ts';
import { quote } from './launchers.ts';
import { currentRuntime } from './runtime.ts';

const DAY_MS = 24 * 3600 * 1000;
const FIRST_USE = ok('will be made on first use');

export async function checkHome(machine: Machine, openLedger: () => Promise<Ledger>): Promise<Check[]> {
  const home = machine.shadowHome;
  const hasLedger = existsSync(ledgerPath(home));
  return [
    await check('home', () => folder(machine)),
    await check('config', () => Policy.load(home).then(() => ok('valid'))),
    await check('recording', () => recording(home)),
    await check('key', () => key(home, hasLedger)),
    await check('ledger', async () => (hasLedger ? signed(await openLedger()) : FIRST_USE)),
    await check('spool', () => spool(home)),
    await check('hook log', () => hookLog(home)),
  ];
}

function folder({ shadowHome: home, platform }: Machine): Verdict {
  if (!existsSync(home)) return FIRST_USE;
  try {
    rmdirSync(mkdtempSync(join(home, 'doctor-')));
  } catch (cause) {
    throw unwritable(home, cause);
  }
  const [reason, next = ''] = obstacleTo(home) ?? [];
  if (reason) return failed(`cannot write ${home}: ${reason}`, next);
  const isOpen = platform !== 'win32' && (statSync(home).mode & 0o077) !== 0;
  return isOpen
    ? failed(`other users can look into ${home}`, `chmod 700 ${quote(home)}`)
    : ok(`${home} is private and writable`);
}

function recording(home: string): Verdict {
  const paused = new Pauses(home).all.filter(({ to }) => to === null).map(({ project }) => project);
  if (paused.includes(null)) return warning('paused everywhere', 'shadow resume');
  return paused.length > 0
    ? warning(`paused in ${paused.join(', ')}`, 'run shadow resume --project there')
    : ok('not paused');
}

function key(home: string, hasLedger: boolean): Verdict {
  if (!hasLedger && !ownPublicKey(home)) return FIRST_USE;
  loadSigner(home);
  return ok('loads');
}

function signed(ledger: Ledger): Verdict {
  return ok(`opens, and its checkpoint of size ${ledger.read(() => ledger.tip()).checkpoint.size} is valid`);
}

function spool(home: string): Verdict {
  const waiting = spooled(home).length;
  const folder = join(home, 'spool');
  const setAside = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.damaged')) : [];
  if (waiting === 0 && setAside.length === 0) return ok('empty');
  if (waiting === 0) {
    return warning(
      `hook events that could not be stored: ${setAside.length}`,
      `once shadow verify passes, take ".damaged" off their names in ${folder} to try again, or delete them`,
    );
  }
  return warning(
    `hook events waiting to be stored: ${waiting}`,
    'correct what else is reported here; any command then stores them',
  );
}

function hookLog(home: string): Verdict {
  const path = join(home, 'hook.log');
  const lines = existsSync(path) ? readText(path).split('\n') : [];
  const recent = lines.filter((line) => Date.now() - Date.parse(line.split(' ', 1)[0] ?? '') < DAY_MS);
  if (recent.length === 0) return ok('no failures in the last day');
  return warning(`failures in the last day: ${recent.length}, the latest ${recent.at(-1)}`, `read ${path}`);
}

/** An event that no host has, so the hook records nothing. */
const PROBE = JSON.stringify({ session_id: 'doctor', hook_event_name: 'ShadowDoctor' });

export function checkLaunchers({ shadowHome, launchers }: Machine): Verdict {
  const repair = 'run shadow attach again';
  const runtime = currentRuntime(shadowHome);
  // The hook's launcher is silent about this, by design.
  if (!runtime || !existsSync(join(runtime.folder, 'hook.cjs'))) {
    return failed(`the copy of Shadow in ${join(shadowHome, 'runtime')} is gone`, repair);
  }
  const command = run(launchers.shadow, '--version');
  const hook = run(launchers.hook, 'claude-code', PROBE);
  const fault = command.fault ?? hook.fault;
  if (fault) return failed(fault, repair);
  if (!existsSync(runtime.node))
    return warning(`${runtime.node} is gone, so hooks need node on the host's PATH`, repair);
  if (command.output !== VERSION)
    return warning(`hooks run Shadow ${command.output}, and this is ${VERSION}`, repair);
  return ok(`runs Shadow ${VERSION} on ${runtime.node}`);
}

function run(launcher: string, argument: string, input = ''): { output: string; fault?: string } {
  // Windows starts a .cmd file only through its shell.
  const shell = launcher.endsWith('.cmd');
  const options = { input, shell, encoding: 'utf8', timeout: 20_000 } as const;
  const { status, error, stdout, stderr } = spawnSync(
    shell ? `"${launcher}"` : launcher,
    [argument],
    options,
  );
  if (status === 0) return { output: stdout.trim() };
  const cause = error?.message ?? /^(\w*Error|shadow):.*/m.exec(stderr)?.[0] ?? `exit code ${status}`;
  return { output: '', fault: `${launcher} does not run: ${cause}` };
}
