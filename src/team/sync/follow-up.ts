// Starts a sync that nothing waits for. The hook's bundle holds this file, so it imports next to nothing.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asString, parseObject } from '../../json.ts';

/** It holds the token, so it lies among the keys. */
export const enrolmentPath = (home: string): string => join(home, 'keys', 'team.json');

/** Does nothing unless the machine is enrolled. The command lies beside the built code, in a runtime copy too. */
export function syncInBackground(home: string): void {
  if (!existsSync(enrolmentPath(home))) return;
  // The hook's launcher unsets the variable, since it slows Node's start.
  const certificates = asString(parseObject(readFileSync(enrolmentPath(home), 'utf8'))?.certificates);
  const env = { NODE_EXTRA_CA_CERTS: certificates, ...process.env, SHADOW_HOME: home };
  const command = [join(import.meta.dirname, 'cli.cjs'), 'sync', 'push', '--background'];
  process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, command, { env, cwd: home, detached: true, stdio: 'ignore', windowsHide: true })
    // The next turn tries again, and `shadow doctor` counts what is waiting.
    .on('error', () => undefined)
    .unref();
}
