import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Shadow } from '../../src/index.ts';
import { words } from '../memory.ts';
import { newPath, type Place, plain, type Work } from './work.ts';

export const ROWS = 100;
export const rowId = (number: number): string => `~r${String(number).padStart(3, '0')}`;
/** Another seat holds the one, and has finished the other. */
export const [OTHER, HELD, ACCEPTED] = ['other', rowId(ROWS - 1), rowId(ROWS - 2)];

const by = 'bench';

async function claimed({ dir, freeRow }: Place, shadow: Shadow): Promise<string> {
  const row = freeRow();
  await shadow.throw({ repo: dir, row, by });
  return row;
}

export const BOARD: Work[] = [
  plain('status', 'status', '/api/status', 'board_status'),
  {
    name: 'throw',
    prepare: ({ freeRow }) => freeRow(),
    call: ({ dir, entity }, row) => ({
      cli: ['throw', row, '--by', by],
      library: ['throw', { repo: dir, row, by }],
      http: [`/api/boards/${entity}/throw`, { row, by }],
      mcp: ['board_throw', { row, by }],
    }),
  },
  ...(['return', 'accept'] as const).map(
    (act): Work => ({
      name: act,
      prepare: claimed,
      call: ({ dir, entity }, row) => ({
        cli: [act, row, '--by', by],
        library: [act, { repo: dir, row, by }],
        http: [`/api/boards/${entity}/rows/${row}/${act}`, { by }],
        mcp: [`board_${act}`, { row, by }],
      }),
    }),
  ),
  {
    name: 'amp',
    call: ({ dir, entity }, _, input = { row: HELD, by: OTHER }) => ({
      cli: ['amp', HELD, '--by', OTHER],
      library: ['amp', { repo: dir, ...input }],
      http: [`/api/boards/${entity}/amp`, input],
    }),
  },
  {
    name: 'receipt',
    call: ({ dir, entity }) => ({
      cli: ['receipt', ACCEPTED],
      library: ['receipt', { repo: dir, row: ACCEPTED }],
      http: [`/api/boards/${entity}/rows/${ACCEPTED}/receipt`],
    }),
  },
  {
    name: 'status --in-flight',
    call: () => ({ cli: ['status', '--in-flight'], library: ['inFlight'], http: ['/api/in-flight'] }),
  },
  {
    name: 'lint',
    call: ({ dir, entity }) => ({
      cli: ['lint'],
      library: ['lint', { repo: dir }],
      http: [`/api/boards/${entity}/lint`],
    }),
  },
  {
    name: 'priority',
    call: ({ dir, entity }, _, value = 1 + Math.floor(5 * Math.random())) => ({
      cli: ['priority', '--value', String(value)],
      library: ['priority', { repo: dir, value }],
      http: [`/api/boards/${entity}/priority`, { value }],
    }),
  },
  {
    name: 'add',
    call: ({ dir, entity }, _, input = { text: words(6), proof: 'cmd git status' }) => ({
      cli: ['add', input.text, '--proof', input.proof],
      library: ['add', { repo: dir, ...input }],
      http: [`/api/boards/${entity}/rows`, input],
      mcp: ['board_add', input],
    }),
  },
  // These two need a terminal as commands.
  {
    name: 'answer',
    prepare: async ({ dir }, shadow) =>
      (await shadow.add({ repo: dir, text: words(6), proof: 'gate owner resume: the prices are right' })).row,
    call: ({ dir }, row) => ({ library: ['answer', { repo: dir, row, answer: words(4) }] }),
  },
  {
    name: 'approve',
    async prepare(place, shadow) {
      const [row, plan] = [await claimed(place, shadow), join(place.dir, 'PLAN.md')];
      writeFileSync(plan, readFileSync(plan, 'utf8').replace(`${row} | proof: cmd git status`, '$& --short'));
      return `${row} ${(await shadow.approve({ repo: place.dir, row })).pin}`;
    },
    call: ({ dir }, made, [row, pin] = made.split(' ')) => ({
      library: ['approve', { repo: dir, row, pin }],
    }),
  },
  {
    name: 'merge-plan',
    prepare(place) {
      const ours = newPath(place, '.md');
      writeFileSync(ours, execFileSync('git', ['show', 'HEAD~:PLAN.md'], { cwd: place.dir }));
      return ours;
    },
    call: ({ dir }, ours, theirs = join(dir, 'PLAN.md')) => ({
      cli: ['merge-plan', ours, ours, theirs],
      library: ['mergePlan', { base: ours, ours, theirs }],
    }),
  },
  {
    name: 'init',
    prepare(place) {
      const repo = newPath(place);
      execFileSync('git', ['init', '--quiet', repo]);
      return repo;
    },
    call: (_, repo) => ({ library: ['init', { repo }] }),
  },
  ...(['goal', 'slots', 'config'] as const).map((name) => plain(name, name, `/api/${name}`)),
];
