// `teach scale` on a simple form, through the built command, against a sequential Playwright script.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { AGENT_FORMAT, type Agent } from '../src/teach/agent/agent.ts';
import { writeAgent } from '../src/teach/agent/file.ts';
import { type Bench, format, median, type Row, versus } from './measure.ts';

const [ROUNDS, RACE_ROWS, MEMORY_ROWS] = [3, 40, 1000];
const FORM = `<form method="post"><label>Name <input name="name"></label>
  <label>Email <input name="email"></label><button>Register</button></form>`;

const agentFor = (host: string): Agent => ({
  format: AGENT_FORMAT,
  name: 'register',
  goal: 'Register a guest',
  prompt: 'Register {name}',
  url: `http://${host}/`,
  parameters: { name: { example: 'Ann' }, email: { example: 'ann@example.com' } },
  secrets: [],
  steps: [
    { action: 'type', target: { role: 'textbox', name: 'Name' }, value: '{name}' },
    { action: 'type', target: { role: 'textbox', name: 'Email' }, value: '{email}' },
    {
      action: 'click',
      target: { role: 'button', name: 'Register' },
      commit: true,
      effect: { navigates: true, writes: true },
    },
  ],
  invariants: { outcome: 'Thank you, {name}', egress: [host] },
  machine: { states: [], initial: 'start', accepting: [], edges: [] },
  review: [],
});

export async function run({ home, dist }: Bench): Promise<Row[]> {
  const browser = process.env.SHADOW_TEST_BROWSER;
  if (!browser) return [{ work: 'teach scale', ours: 'needs Chromium' }];
  const names = new Set<string>();
  let onRow = (): void => undefined;
  const server = createServer(async (request, response) => {
    const name = new URLSearchParams(await text(request)).get('name');
    // A cookie that came back with a request for the form would be another row's.
    if (!name && request.url === '/' && request.headers.cookie) throw new Error('rows share a context');
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'seen=1' });
    response.end(name ? `<h1>Thank you, ${name}</h1>` : FORM);
    if (name && names.add(name)) onRow();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = agentFor(`127.0.0.1:${(server.address() as AddressInfo).port}`);
  const [file, sheet] = [join(home, 'agent.yaml'), join(home, 'rows.csv')];
  const teach = (...args: string[]): string[] => [
    join(dist, 'cli.cjs'),
    'teach',
    ...args,
    file,
    '--browser',
    browser,
  ];
  let [pid, guests] = [0, 0];

  /** Milliseconds a row, the start of Node and the browser included. */
  async function time(args: string[], rows: number): Promise<number> {
    const lines = Array.from({ length: rows }, () => `Guest ${++guests},guest${guests}@example.com\n`);
    writeFileSync(sheet, `name,email\n${lines.join('')}`);
    names.clear();
    const started = performance.now();
    const child = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'inherit'] });
    pid = child.pid as number;
    const [status] = await once(child, 'exit');
    if (status !== 0 || names.size !== rows)
      throw new Error(`${args.join(' ')} sent ${names.size} of ${rows} rows`);
    return (performance.now() - started) / rows;
  }

  try {
    writeAgent(file, agent);
    await time(teach('gate', '--url', agent.url), 1);
    const scale = teach('scale', '--rows', sheet);
    const [ours, peer]: [number[], number[]] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      peer.push(
        await time([join(import.meta.dirname, 'teach-script.js'), browser, agent.url, sheet], RACE_ROWS),
      );
      ours.push(await time(scale, RACE_ROWS));
    }
    const speed = versus(
      `teach scale, a row of ${RACE_ROWS}`,
      'ms',
      { ours: median(ours), peer: median(peer) },
      2,
    );
    if (process.platform !== 'linux') return [speed];
    const samples: number[] = [];
    onRow = () => void (names.size % 10 === 0 && samples.push(megabytesOf(pid)));
    await time(scale, MEMORY_ROWS);
    const [early, late] = [median(samples.slice(10, 20)), median(samples.slice(-11, -1))];
    const work = 'teach scale with its browser, memory at rows 900-1,000 (reference: 100-200)';
    const memory = {
      work,
      ours: format(late, 'MB'),
      peer: format(early, 'MB'),
      target: 'flat',
      met: late < 1.1 * early,
    };
    return [speed, memory];
  } finally {
    server.close();
  }
}

/** Of a process and all below it, with each shared page counted once. */
function megabytesOf(root: number): number {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid: Number(pid), parent: figureOf(pid, 'status', 'PPid') }));
  const family = [root];
  for (const member of family)
    family.push(...parents.flatMap(({ pid, parent }) => (parent === member ? pid : [])));
  return family.reduce((sum, pid) => sum + figureOf(pid, 'smaps_rollup', 'Pss'), 0) / 1024;
}

function figureOf(pid: number | string, file: string, name: string): number {
  try {
    return Number(
      new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))?.[1] ?? 0,
    );
  } catch {
    // A row's renderer ends at any moment.
    return 0;
  }
}
