// One hook, through the launcher that hosts call, as a multiple of starting Node and doing nothing.
import { spawnSync } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { driverPath } from '../src/ledger/sqlite.ts';
import { type Bench, bareNodeMs, medians, type Row, runNode } from './measure.ts';
import { sampleTexts } from './sample-text.ts';
import { writeTranscript } from './transcript.ts';

const ROUNDS = 41;
const TARGET = 1.6;
const text = sampleTexts(250);

function payloadOf(session: string, event: string): string {
  return JSON.stringify({
    session_id: session,
    cwd: '/home/dev/shop',
    hook_event_name: event,
    tool_name: 'Bash',
    tool_use_id: randomUUID(),
    tool_input: { command: 'git status --short && npm test 2>&1 | tail -20' },
    ...(event === 'PostToolUse' && { tool_response: { stdout: text(), stderr: '' } }),
  });
}

export async function run({ home, dist, peer }: Bench): Promise<Row[]> {
  const cli = join(dist, 'cli.cjs');
  runNode([cli, 'attach', 'claude-code', '--yes']);
  const ours = (input: string): number => {
    const started = performance.now();
    const { status, stderr } = spawnSync(join(home, '.shadow/bin/shadow-hook'), ['claude-code'], { input });
    if (status !== 0 || stderr.length > 0) throw new Error(`the hook failed: ${stderr}`);
    return performance.now() - started;
  };

  const rows: Row[] = [];
  for (const events of [10, 5000, 100_000]) {
    const session = `session-of-${events}`;
    writeTranscript(join(home, 'transcript.jsonl'), { session, events, bytes: 250 });
    runNode([cli, 'import', join(home, 'transcript.jsonl')]);
    const theirs = peer ? await referenceHook(peer, join(home, 'reference'), session, events) : undefined;
    for (const event of ['PreToolUse', 'PostToolUse']) {
      const ms = medians(events > 5000 && peer ? 15 : ROUNDS, {
        bare: bareNodeMs,
        ours: () => ours(payloadOf(session, event)),
        peer: theirs && (() => theirs(event)),
      });
      const [bare, own] = [ms.bare as number, ms.ours as number];
      const multiple = (value: number): string => `${(value / bare).toFixed(2)}x node`;
      rows.push({
        work: `${event} hook at event ${events.toLocaleString('en')}`,
        ours: `${Math.round(own)} ms, ${multiple(own)}`,
        ...(ms.peer && { peer: multiple(ms.peer), ratio: `${(ms.peer / own).toFixed(2)}x` }),
        target: `${TARGET}x node`,
        met: own / bare <= TARGET,
      });
    }
  }
  return [...rows, floor(home)];
}

function floor(home: string): Row {
  const args = [join(import.meta.dirname, 'hook-floor.cjs'), driverPath(), join(home, 'floor.db')];
  const input = payloadOf('floor', 'PreToolUse');
  const ms = medians(ROUNDS, { bare: bareNodeMs, ours: () => runNode(args, { input }).ms });
  const multiple = (ms.ours as number) / (ms.bare as number);
  return { work: 'A script that only signs and stores its input', ours: `${multiple.toFixed(2)}x node` };
}

/** Gives the reference a session of the same length, written by its own library. */
async function referenceHook(
  peer: string,
  folder: string,
  session: string,
  events: number,
): Promise<(event: string) => number> {
  const privateKey = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  mkdirSync(join(folder, 'keys'), { recursive: true });
  writeFileSync(join(folder, 'keys/private.pem'), privateKey);
  const library = await import(pathToFileURL(join(peer, 'packages/attest-core/index.js')).href);
  const opened = library.createSession({
    agent: { name: 'claude-code', version: '2.1.358' },
    environmentFingerprint: { os: process.platform, node_version: process.version },
    keyId: 'bench',
    privateKey,
    sessionId: session,
    store: library.createFileStore({ path: join(folder, 'sessions', `${session}.jsonl`) }),
  });
  for (let i = 0; i < events; i++) library.appendEvent(opened, { event_type: 'tool_call', actor: 'agent' });

  const script = join(peer, 'packages/adapter-claude-code/bin/shadow-record.mjs');
  return (event) =>
    runNode([script, 'hook', event], { input: payloadOf(session, event), env: { SHADOW_DIR: folder } }).ms;
}
