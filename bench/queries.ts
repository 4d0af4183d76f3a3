// why, search, sessions and cost on a million events, through the command, as multiples of starting Node.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Context } from '../src/operations/context.ts';
import { type Draft, modelOutput, prompt, toolCall, toolResult } from '../src/record/drafts.ts';
import { Intake } from '../src/record/intake.ts';
import { type Bench, bareNodeMs, format, medians, type Row, runNode } from './measure.ts';
import { sampleTexts } from './sample-text.ts';

const [SESSIONS, STEPS, PROJECTS, TARGET] = [5000, 65, 10, 4];
const AGENTS = [
  ['claude-code', 'claude-sonnet-4-5'],
  ['codex', 'gpt-5.5'],
  ['gemini-cli', 'gemini-2.5-pro'],
] as const;
/** Every edit holds this line, and one edit in four is to one file. */
const COMMON = "import { describe, expect, test } from 'vitest';";
const BY_HAND = 'const total = items.reduce((sum, item) => sum + item.cents, 0);';

export async function run(bench: Bench): Promise<Row[]> {
  const events = await record(bench.home);
  const size = statSync(join(bench.home, '.shadow/ledger.db')).size;
  return [
    { work: `On disk, for each of ${format(events, 'events')}`, ours: format(size / events, 'B') },
    ...measure(bench),
  ];
}

export function measure({ home, dist }: Bench): Row[] {
  const queries: [work: string, args: string, status?: number][] = [
    ['why, a line of the oldest session', 'why src/first.ts:2'],
    ['why, in a file edited 2,000 times', 'why src/busy.ts:2'],
    ['why, a line kept by 500 rewrites', 'why src/busy.ts:1'],
    ['why, not recorded', 'why src/by-hand.ts:2', 1],
    ['why, a common line, not recorded', 'why src/by-hand.ts:1', 1],
    ['search, a word in most events', 'search the'],
    ['search, ten common words', 'search the const await import from return name test src limit'],
    ['search, common words that never meet', 'search bash vitest'],
    ['search, in the oldest session', 'search the --session session-0'],
    ['sessions', 'sessions'],
    ['sessions, all as JSON', 'sessions --json'],
    ['cost, by everything', 'cost'],
    ['cost, by everything, as JSON', 'cost --json'],
  ];
  return queries.map(([work, args, status]) => {
    const command = [join(dist, 'cli.cjs'), ...args.split(' ')];
    const { ours = Number.NaN, bare = Number.NaN } = medians(9, {
      ours: () => runNode(command, { cwd: join(home, 'project0'), status }).ms,
      bare: bareNodeMs,
    });
    const ratio = `${(ours / bare).toFixed(2)}x node`;
    return { work, ours: format(ours, 'ms'), ratio, target: `${TARGET}x node`, met: ours / bare < TARGET };
  });
}

/** A year of sessions, through the path that every import takes. Returns the number of events. */
export async function record(home: string, sessions = SESSIONS): Promise<number> {
  const context = new Context({ home: join(home, '.shadow') });
  const intake = new Intake(await context.recorder());
  const text = sampleTexts(250);
  const files = new Map([[join(home, 'project0/src/by-hand.ts'), `${COMMON}\n${BY_HAND}\n`]]);

  for (let number = 0; number < sessions; number++) {
    const [host, model] = AGENTS[number % AGENTS.length] ?? AGENTS[0];
    const cwd = join(home, `project${number % PROJECTS}`);
    for (let step = 0; step < STEPS; step++) {
      const id = `${number}-${step}`;
      const tokens = { input: 120, output: 80, cacheRead: 900 * step, cacheWrite: 300 };
      const drafts: Draft[] = step % 13 === 0 ? [prompt({ id }, text())] : [];
      drafts.push(modelOutput(id, { model, tokens, text: text() }));
      if (step % 4 === 1) {
        const name = step % 16 === 1 ? 'busy' : number === 0 ? 'first' : `part${(number + step) % 299}`;
        const path = join(cwd, `src/${name}.ts`);
        // A session's first edit writes the file anew, and the others add lines below the import.
        const old = step > 1 ? files.get(path) : undefined;
        const edit = { path, old: old ? COMMON : null, new: `${COMMON}\nconst step = '${id}';\n${text()}` };
        files.set(path, old?.replace(COMMON, () => edit.new) ?? edit.new);
        drafts.push(toolCall(id, { tool: 'Edit', input: {}, edits: [edit] }, model));
      } else drafts.push(toolCall(id, { tool: 'Bash', input: { command: text() } }, model));
      drafts.push(toolResult(id, text()));
      const at = Date.UTC(2026, 0, 1) + number * 6_300_000 + step * 45_000;
      intake.take({ host, session: `session-${number}`, cwd, at, drafts }, '');
    }
    if (intake.isFull) intake.commit(new Map());
  }
  intake.commit(new Map());
  await context.close();
  for (const [path, content] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return intake.added;
}
