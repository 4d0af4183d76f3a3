// Everyday operations through each way in, on a ledger of one session, of 100,000 events and of a million.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inDashboard, openEachView } from '../dashboard.ts';
import { type Bench, median, type Row, runNode } from '../measure.ts';
import { importLessons } from '../memory.ts';
import { record } from '../queries.ts';
import { throughEachWay, type Ways } from './ways.ts';
import { type Call, LOAN, type Place, WORKS } from './works.ts';

/** Each session has 201 events, and brings ten lessons and ten decisions. */
const SESSIONS = [1, 453, 4530];
const [ROUNDS, ROWS, PROJECT] = [5, 100, 'project0'];

export async function run(bench: Bench): Promise<Row[]> {
  const cells = new Map<string, number[]>();
  const note = (work: string, value: number): void =>
    void cells.set(work, [...(cells.get(work) ?? []), value]);
  for (const sessions of SESSIONS) {
    const home = join(bench.home, String(sessions));
    mkdirSync(home);
    Object.assign(process.env, { HOME: home, USERPROFILE: home });
    const own = { ...bench, home };
    const entity = await fill(own, sessions);
    note('Events', JSON.parse(shadow(own, 'checkpoint', '--json')).size);
    note(
      'Bytes on disk for each',
      statSync(join(home, '.shadow/ledger.db')).size / Number(cells.get('Events')?.at(-1)),
    );
    await throughEachWay(own, join(home, PROJECT), (ways) =>
      timeWorks(ways, { dir: join(home, PROJECT), entity }, note),
    );
    for (const [title, ms] of await inDashboard(own, openEachView)) note(`${title}: page, ms`, ms);
    rmSync(home, { recursive: true });
  }
  const spelt = (value: number): string => value.toFixed(value < 10 ? 1 : 0).padStart(7);
  return [...cells].map(([work, values]) => ({ work, ours: values.map(spelt).join(' ') }));
}

async function timeWorks(
  ways: Ways,
  place: Omit<Place, 'row'>,
  note: (work: string, ms: number) => void,
): Promise<void> {
  let rows = 0;
  for (const { name, isWhole, before, call } of WORKS) {
    for (const way of Object.keys(call({ ...place, row: '' })) as (keyof Call)[]) {
      const samples: number[] = [];
      while (samples.length < (isWhole ? 1 : ROUNDS)) {
        const here = { ...place, row: rowId(before || name === 'throw' ? rows++ : 0) };
        const first = before?.(here);
        if (first) await ways.library(first);
        const [input, started] = [call(here)[way], performance.now()];
        await ways[way](input as never);
        samples.push(performance.now() - started);
      }
      note(`${name}: ${way}, ms`, median(samples));
    }
  }
}

const rowId = (number: number): string => `~r${String(number).padStart(3, '0')}`;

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
  return JSON.parse(shadow(bench, 'throw', rowId(ROWS - 1), '--by', 'other', '--json')).entity;
}
