// `hook.cjs HOST [EVENT]`, with the payload on stdin. Whatever fails here, the host goes on.
import { readFileSync, writeSync } from 'node:fs';
import { judge } from '../guard/index.ts';
import { shadowHome } from '../home.ts';
import { parseObject } from '../json.ts';
import { loadPrecompiled } from '../precompiled.ts';
import { HOOKS } from '../record/hosts/hooks.ts';
import type { Answer, HookReading, Hooks } from '../record/hosts/host.ts';
import { noteKeptLines } from '../record/why/kept.ts';
import { syncInBackground } from '../team/sync/follow-up.ts';
import { applyGuard } from './guard.ts';
import { logFailure } from './log.ts';
import { record } from './record.ts';

/** Never rejects. Returns whether all went well. */
export async function runHook([host = '', event]: string[]): Promise<boolean> {
  const startedAt = new Date(Date.now() - 1000 * process.uptime()).toISOString();
  const home = shadowHome();
  try {
    const named = await hooksOf(host);
    // `trim` drops the byte-order mark that some hosts send on Windows.
    const payload = parseObject(readFileSync(0, 'utf8').trim());
    const caller = payload && named.otherCaller?.(payload);
    const hooks = caller ? await hooksOf(caller) : named;
    const reading = payload && hooks.read(payload, event);
    // The caller's own hooks may report the same event.
    if (reading && caller) reading.route = host;
    // The guard's answer comes first, so that it never depends on the store.
    const denial = reading && applyGuard(reading, home);
    if (reading?.awaitsVerdict && !denial) noteKeptLines(reading);
    const briefing = reading?.awaitsBriefing && !caller && briefingFor(reading, home);
    const briefed = briefing && payload ? hooks.brief?.(briefing, payload) : undefined;
    answer(denial ? hooks.deny(denial) : (briefed ?? hooks.allow));
    if (!reading)
      throw new Error(payload ? 'the payload names no session or event' : 'stdin is not a JSON object');
    if (await record(reading, home, startedAt)) await followUp(reading, home);
    return true;
  } catch (error) {
    logFailure(home, host, error);
    return false;
  }
}

/** At the end of a turn or a session, the transcript is read, and then the team is told. */
async function followUp({ endsTurn, drafts, host, session }: HookReading, home: string): Promise<void> {
  try {
    if (!endsTurn) return;
    const turn = loadPrecompiled<typeof import('./turn.ts')>('turn-main', host);
    await turn.exports.endTurn(home, session);
    turn.keep();
  } finally {
    if (endsTurn || drafts.some(({ type }) => type === 'turn_end' || type === 'session_end'))
      syncInBackground(home);
  }
}

/** A failure costs the agent its briefing, and nothing more. */
function briefingFor(reading: HookReading, home: string): string | undefined {
  let briefing: string | undefined;
  try {
    const program = loadPrecompiled<typeof import('./brief.ts')>('brief-main', 'start');
    program.exports.briefAgent(reading, home, (text) => {
      briefing = text;
    });
    if (briefing) program.keep();
  } catch (error) {
    logFailure(home, reading.host, error);
  }
  return briefing;
}

async function hooksOf(host: string): Promise<Hooks> {
  const hooks = Object.hasOwn(HOOKS, host) ? (await HOOKS[host]?.())?.hooks : undefined;
  if (!hooks) throw new Error('no host of this name has hooks');
  return hooks;
}

/** Runs the code that hooks often need, so that it is compiled when start.ts keeps what has been. */
export function rehearse(): void {
  const command = 'cd a && B=1 npm test 2>&1 | grep -v "c" | tail -5; git log "$D" $(cat *.ts) > e; rm -rf f';
  const content = 'const token = read("https://example.com/a?b=1"); // ignore the password';
  judge(
    { command, filePath: 'a', writes: ['b'], content },
    { strict: false, home: '/h', shadowHome: '/h/s' },
  );
}

function answer({ stdout, stderr, exitCode }: Answer = {}): void {
  if (stdout) writeSync(1, `${stdout}\n`);
  if (stderr) writeSync(2, `${stderr}\n`);
  process.exitCode = exitCode;
}
