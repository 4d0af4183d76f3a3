// npm run bench -- [--peer DIR] [--data DIR] [--events N] [SUITE...] [--todomvc DIR...]
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, program } from 'commander';
import { isolateIn } from '../test/support/environment.ts';
import type { Row, Suite } from './measure.ts';

const SUITES: Record<string, () => Promise<Suite>> = {
  library: () => import('./library.ts'),
  'verify-file': () => import('./verify-file.ts'),
  guardclaw: () => import('./guardclaw.ts'),
  credit: () => import('./credit.ts'),
  hook: () => import('./hook.ts'),
  http: () => import('./http.ts'),
  trust: () => import('./trust.ts'),
  ledger: () => import('./ledger.ts'),
  board: () => import('./board.ts'),
  memory: () => import('./memory.ts'),
  'memory-quality': () => import('./memory-quality.ts'),
  observer: () => import('./observer.ts'),
  queries: () => import('./queries.ts'),
  teach: () => import('./teach.ts'),
  'teach-quality': () => import('./teach-quality.ts'),
  dashboard: () => import('./dashboard.ts'),
  team: () => import('./team.ts'),
  width: () => import('./width/index.ts'),
};

program
  .name('npm run bench --')
  .option('--peer <DIR>', 'a checkout of the reference implementation, to measure beside Shadow')
  .option('--data <DIR>', 'a folder of retrieval sets, each with docs.jsonl and queries.jsonl')
  .option('--todomvc <DIR...>', 'folders of TodoMVC implementations, one of them named vanillajs')
  .option('--events <N>', "how many events to fill the team's database with; ten million take 15 GB", Number)
  .addArgument(new Argument('[SUITE...]', 'all by default').choices(Object.keys(SUITES)))
  .parse();

const peerOption = program.opts<{ peer?: string }>().peer;
// npm runs scripts from the package's folder, and says in INIT_CWD where the user was.
const peer = peerOption && resolve(process.env.INIT_CWD ?? '', peerOption);
if (peer && !existsSync(join(peer, 'packages/attest-core/session.js'))) {
  program.error(`${peer} is not a checkout of shadow-mentor`);
}

const dataOption = program.opts<{ data?: string }>().data;
const data = dataOption && resolve(process.env.INIT_CWD ?? '', dataOption);

const todomvc = program
  .opts<{ todomvc?: string[] }>()
  .todomvc?.map((folder) => resolve(process.env.INIT_CWD ?? '', folder));
const { events } = program.opts<{ events?: number }>();
if (events !== undefined && !(events > 0)) program.error('--events takes a number, such as 10000000');

const root = mkdtempSync(join(tmpdir(), 'shadow-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
isolateIn(root);
// These would slow every start of Node.
for (const name of ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS']) delete process.env[name];

const rows: Row[] = [];
for (const [name, load] of Object.entries(SUITES)) {
  if (program.args.length > 0 && !program.args.includes(name)) continue;
  console.error(`measuring ${name}`);
  const home = mkdtempSync(join(root, 'suite-'));
  Object.assign(process.env, { HOME: home, USERPROFILE: home });
  try {
    rows.push(
      ...(await (
        await load()
      ).run({ home, dist: resolve(import.meta.dirname, '../dist'), peer, data, todomvc, events })),
    );
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
console.log(`\nNode ${process.versions.node}, ${process.platform}, ${cpus().length} x ${cpus()[0]?.model}\n`);
console.log(tableOf(rows));

function tableOf(measured: Row[]): string {
  const head = ['Work', 'Shadow', 'Reference', 'Ratio', 'Target', ''];
  const lines = [
    head,
    ...measured.map(({ work, ours, peer = '', ratio = '', target = '', met }) => {
      return [work, ours, peer, ratio, target, met === undefined ? '' : met ? 'met' : 'MISSED'];
    }),
  ];
  const widths = head.map((_, column) => Math.max(...lines.map((line) => line[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string =>
    column >= 1 && column <= 3 ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return lines.map((line) => line.map(pad).join('  ').trimEnd()).join('\n');
}
