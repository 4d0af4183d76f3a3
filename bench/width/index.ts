// Each operation through each way in, on a ledger of one session, of 100,000 events and of a million.
// Teach and the team server have suites of their own.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Shadow } from '../../src/index.ts';
import { inDashboard, openEachView } from '../dashboard.ts';
import { type Bench, format, median, type Row, runNode } from '../measure.ts';
import { importLessons } from '../memory.ts';
import { record } from '../queries.ts';
import { startAuthority } from './authority.ts';
import { ACCEPTED, BOARD, HELD, OTHER, ROWS, rowId } from './board.ts';
import { CREDIT, LOAN } from './credit.ts';
import { EVIDENCE } from './evidence.ts';
import { MEMORY } from './memory.ts';
import { RECORD } from './record.ts';
import { Table } from './table.ts';
import { throughEachWay, type Ways } from './ways.ts';
import type { Call, Place } from './work.ts';

/** Each session has 201 events, and brings ten lessons and ten decisions. */
const SESSIONS = [1, 453, 4530];
const PROJECT = 'project0';
/** Work is repeated this often, or until it has taken this long. */
const [ROUNDS, ENOUGH_MS] = [3, 600];

const COLUMNS: Record<keyof Call, string> = {
  cli: 'Command or hook',
  hook: 'Command or hook',
  library: 'Library',
  http: 'HTTP',
  mcp: 'MCP',
};

/** Prints its times as Markdown. */
export async function run(bench: Bench): Promise<Row[]> {
  const rows: Row[] = [];
  const [works, views] = [new Table('Work', Object.values(COLUMNS)), new Table('View', ['Page'])];
  const tsa = await startAuthority(join(bench.home, 'authority'));
  for (const sessions of SESSIONS) {
    const home = join(bench.home, String(sessions));
    mkdirSync(home);
    Object.assign(process.env, { HOME: home, USERPROFILE: home });
    const [own, dir] = [{ ...bench, home }, join(home, PROJECT)];
    const entity = await fill(own, sessions);
    const events = JSON.parse(shadow(own, 'checkpoint', '--json')).size;
    const bytes = statSync(join(home, '.shadow/ledger.db')).size;
    rows.push({
      work: `On disk, for each of ${format(events, 'events')}`,
      ours: format(bytes / events, 'B'),
    });

    for (const [title, ms] of await inDashboard(own, openEachView)) views.add(title, 'Page', ms);
    let taken = 1;
    const place = { dir, entity, tsa, freeRow: () => rowId(taken++) };
    await throughEachWay(own, dir, (ways, library) =>
      timeWorks(ways, library, { ...place, http: ways.http }, works),
    );
    rmSync(home, { recursive: true });
  }
  console.log(`\n${works}\n\n${views}`);
  return rows;
}

async function timeWorks(ways: Ways, library: Shadow, place: Place, table: Table): Promise<void> {
  for (const { name, prepare, call } of [...RECORD, ...BOARD, ...MEMORY, ...CREDIT, ...EVIDENCE]) {
    for (const way of Object.keys(call(place, '')) as (keyof Call)[]) {
      const samples: number[] = [];
      while (samples.length < ROUNDS && samples.reduce((sum, ms) => sum + ms, 0) < ENOUGH_MS) {
        const input = call(place, (await prepare?.(place, library)) ?? '')[way];
        const started = performance.now();
        await ways[way](input as never);
        samples.push(performance.now() - started);
      }
      table.add(name, COLUMNS[way], median(samples));
    }
  }
}

function shadow({ home, dist }: Bench, ...args: string[]): string {
  return runNode([join(dist, 'cli.cjs'), ...args], { cwd: join(home, PROJECT) }).stdout;
}

/** Returns the plan's id. */
async function fill(bench: Bench, sessions: number): Promise<string> {
  const { home } = bench;
  importLessons(bench, 10 * sessions, PROJECT);
  await record(home, sessions);

  const loans = Array.from(
    { length: 10 * sessions },
    (_, i) => `L${i},${600 + (i % 200)},0.${25 + (i % 25)},0.7,90000\n`,
  );
  writeFileSync(
    join(home, 'loans.csv'),
    `loan_id,credit_score,debt_to_income,loan_to_value,amount\n${loans.join('')}`,
  );
  writeFileSync(join(home, 'loan.json'), JSON.stringify(LOAN));
  shadow(bench, 'credit', 'decide', '../loans.csv', '-o', '../decided.csv');

  const rows = Array.from(
    { length: ROWS },
    (_, i) => `- [pending] Part ${i} works ${rowId(i)}${i ? '' : ' (DoD)'} | proof: cmd git status\n`,
  );
  const plan = `# Shop\n\n## Brief\n\n- Project: shop\n- Mode: ship\n\n## Tasks\n\n### Parts\n${rows.toReversed().join('')}\n## Progress\n`;
  writeFileSync(join(home, PROJECT, 'PLAN.md'), plan);
  for (const args of [
    'config user.name Bench',
    'config user.email bench@example.com',
    'add .',
    'commit -qm Plan',
  ]) {
    execFileSync('git', args.split(' '), { cwd: join(home, PROJECT) });
  }
  shadow(bench, 'attach', 'claude-code', '--yes');
  for (const act of ['throw', 'accept']) shadow(bench, act, ACCEPTED, '--by', OTHER);
  return JSON.parse(shadow(bench, 'throw', HELD, '--by', OTHER, '--json')).entity;
}
