// 50 machines sync to two replicas and PostgreSQL, all on this machine. `--events` is how many the team then has.
import { setTimeout as sleep } from 'node:timers/promises';
import { randomHex } from '../src/ledger/capture.ts';
import type { Server } from '../src/team/sync/enrolment.ts';
import { PATHS, type Receipt } from '../src/team/sync/protocol.ts';
import { ask } from '../src/team/sync/request.ts';
import { type Bench, format, median, type Row } from './measure.ts';
import { type Cluster, startCluster } from './team-cluster.ts';
import { Machine, projectOf, SESSION_EVENTS } from './team-machine.ts';

const MACHINES = 50;
/** As many as `shadow sync` puts in a batch, at this size of event. */
const BATCH = 800;
/** The last batches of each machine are signed beforehand, and timed. */
const TIMED_BATCHES = 5;
const SMALL_BATCH = 10;
const INDEXING_MS = 45_000;
const WAITING = 'SELECT coalesce(sum(last_seq - first_seq + 1), 0) FROM passages WHERE terms IS NULL';

export async function run({ dist, events = 300_000 }: Bench): Promise<Row[]> {
  const cluster = await startCluster(dist);
  try {
    const machines = await Promise.all(Array.from({ length: MACHINES }, (_, nth) => enrol(cluster, nth)));
    const batches = Math.ceil(events / MACHINES / BATCH);
    const timed = Math.min(TIMED_BATCHES, batches);
    await fill(machines, batches - timed);
    const rows = await syncing(cluster, machines, timed);
    rows.push(await searchInBacklog(cluster));
    const total = await cluster.measure('SELECT count(*) FROM events');
    if (total !== MACHINES * batches * BATCH) throw new Error(`the database has ${total} events`);
    const bytes = await cluster.measure('SELECT pg_database_size(current_database())');
    rows.push({
      work: `  on disk, of ${total.toLocaleString('en')} events`,
      ours: format(bytes / total, 'B/event'),
    });
    rows.push(
      ...(await reading(cluster, machines)),
      ...(await searching(cluster)),
      await smallPushes(cluster, machines),
    );
    const peak = cluster.peakMegabytes();
    return [
      ...rows,
      { work: '  peak memory of a replica', ours: format(peak, 'MB'), target: '300 MB', met: peak < 300 },
    ];
  } finally {
    await cluster.stop();
  }
}

async function enrol({ replicas }: Cluster, nth: number): Promise<Machine> {
  const replica = replicas[nth % replicas.length] as Server;
  const { token } = await ask<Server>(replica, '/api/tokens', { roles: ['write'] });
  const machine = new Machine(nth, { ...replica, token });
  await ask(machine.server, PATHS.enrol, machine.hello());
  return machine;
}

async function push({ server }: Machine, { body, size }: ReturnType<Machine['nextPush']>): Promise<void> {
  const receipt = await ask<Receipt>(server, PATHS.events, body);
  if (receipt.size !== size || !receipt.cosignature)
    throw new Error(`a push was answered ${JSON.stringify(receipt)}`);
}

/** The same events by the same route, but made on the way. */
async function fill(machines: Machine[], batches: number): Promise<void> {
  const started = Date.now();
  await Promise.all(
    machines.map(async (machine, nth) => {
      for (let done = 1; done <= batches; done++) {
        await push(machine, machine.nextPush(BATCH));
        if (nth === 0 && done % 25 === 0)
          console.error(
            `  ${done * BATCH * MACHINES} events in ${format((Date.now() - started) / 1000, 's')}`,
          );
      }
    }),
  );
}

/** The time that `work` takes, and the CPU time that it costs the servers. */
async function timing(
  cluster: Cluster,
  work: () => Promise<unknown>,
): Promise<{ seconds: number; replicas: number; postgres: number }> {
  const [before, started] = [cluster.cpu(), performance.now()];
  await work();
  const [after, seconds] = [cluster.cpu(), (performance.now() - started) / 1000];
  return { seconds, replicas: after.replicas - before.replicas, postgres: after.postgres - before.postgres };
}

function costOf({ replicas, postgres }: Awaited<ReturnType<typeof timing>>, count: number): string {
  return `${Math.round(replicas / count)} + ${format(postgres / count, 'µs')}`;
}

function pushAll(
  cluster: Cluster,
  machines: Machine[],
  batches: number,
  events: number,
): ReturnType<typeof timing> {
  const signed = machines.map((machine) => Array.from({ length: batches }, () => machine.nextPush(events)));
  const sendAll = async (machine: Machine, nth: number): Promise<void> => {
    for (const next of signed[nth] ?? []) await push(machine, next);
  };
  return timing(cluster, () => Promise.all(machines.map(sendAll)));
}

async function syncing(cluster: Cluster, machines: Machine[], batches: number): Promise<Row[]> {
  const logged = (): Promise<number> => cluster.measure("SELECT pg_current_wal_lsn() - '0/0'");
  const before = await logged();
  const spent = await pushAll(cluster, machines, batches, BATCH);
  const events = MACHINES * batches * BATCH;
  const rate = events / spent.seconds;
  return [
    {
      work: 'team: sync, verified and durable',
      ours: format(rate, 'events/s'),
      target: '20,000',
      met: rate >= 20_000,
    },
    { work: '  CPU an event, replica + PostgreSQL', ours: costOf(spent, events) },
    { work: '  write-ahead log', ours: format(((await logged()) - before) / events, 'B/event') },
  ];
}

async function smallPushes(cluster: Cluster, machines: Machine[]): Promise<Row> {
  const spent = await pushAll(cluster, machines, 20, SMALL_BATCH);
  return { work: `  CPU a push of ${SMALL_BATCH} events`, ours: costOf(spent, 20 * MACHINES) };
}

/** The median of several, each of which must have an answer. */
async function latency(
  work: string,
  server: Server,
  pathOf: (nth: number) => string,
  target?: number,
): Promise<Row> {
  const times: number[] = [];
  for (let nth = 0; nth < 21; nth++) {
    const started = performance.now();
    const response = await fetch(server.url + pathOf(nth), {
      headers: { authorization: `Bearer ${server.token}` },
    });
    const answer = await response.text();
    times.push(performance.now() - started);
    if (!response.ok || answer.length < 100) throw new Error(`${pathOf(nth)} gave ${answer}`);
  }
  const ms = median(times);
  return {
    work: `  ${work}`,
    ours: format(ms, 'ms'),
    ...(target && { target: `${target} ms`, met: ms < target }),
  };
}

async function reading({ replicas }: Cluster, machines: Machine[]): Promise<Row[]> {
  const admin = replicas[0] as Server;
  const { token } = await ask<Server>(admin, '/api/tokens', { roles: ['read'], projects: [projectOf(0)] });
  const sessionAt = (nth: number): string => {
    const { sessions } = machines[nth] as Machine;
    return `/api/sessions/${sessions[Math.floor((nth * sessions.length) / 21)]}`;
  };
  return [
    await latency('list 100 sessions', admin, () => '/api/sessions?limit=100', 100),
    await latency(
      "list 100 with one project's token",
      { ...admin, token },
      () => '/api/sessions?limit=100',
      100,
    ),
    await latency('prove an event', admin, (nth) => `${sessionAt(nth)}/proof?seq=${9 * nth}`, 100),
    await latency(`show a session of ${SESSION_EVENTS} events`, admin, sessionAt),
    await latency('export it', admin, (nth) => `${sessionAt(nth)}/bundle`),
    await latency(
      "export a machine's oldest",
      admin,
      (nth) => `/api/sessions/${machines[nth]?.sessions[0]}/bundle`,
    ),
    await latency('cost by day, project, host and model', admin, () => '/api/cost'),
  ];
}

/** For a word that is nowhere, so that all that is not indexed must be read. */
async function searchInBacklog(cluster: Cluster): Promise<Row> {
  const { url, token } = cluster.replicas[0] as Server;
  const [waiting, started] = [await cluster.measure(WAITING), performance.now()];
  const { status } = await fetch(`${url}/api/search?query=x${randomHex()}`, {
    headers: { authorization: `Bearer ${token}` },
  });
  return {
    work: `  search at once, with ${waiting.toLocaleString('en')} events not indexed`,
    ours: status === 200 ? format(performance.now() - started, 'ms') : `HTTP ${status}`,
  };
}

/** A large team's backlog is not waited for, and its searches are then not timed. */
async function searching(cluster: Cluster): Promise<Row[]> {
  const before = await cluster.measure(WAITING);
  let waiting = before;
  const spent = await timing(cluster, async () => {
    for (
      const end = Date.now() + INDEXING_MS;
      waiting > 0 && Date.now() < end;
      waiting = await cluster.measure(WAITING)
    )
      await sleep(1000);
  });
  const indexed = before - waiting;
  const rows = [
    { work: '  indexing for search, once pushes pause', ours: format(indexed / spent.seconds, 'events/s') },
    { work: '  CPU an event indexed', ours: costOf(spent, indexed) },
  ];
  if (waiting > 0) return [...rows, { work: '  still to be indexed', ours: format(waiting, 'events') }];
  const admin = cluster.replicas[0] as Server;
  const bytes = await cluster.measure("SELECT pg_total_relation_size('passages') / sum(size) FROM logs");
  rows.push({ work: '  search index on disk', ours: format(bytes, 'B/event') });
  const words = ['ledger', 'checkpoint signer', 'appendBatch', 'hashLeaf proof', 'timeout retry'];
  return [...rows, await latency('search', admin, (nth) => `/api/search?query=${words[nth % words.length]}`)];
}
