import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { selectEvents } from '../../../src/ledger/events.ts';
import { listLogs } from '../../../src/ledger/postgres/logs.ts';
import { verifyLog } from '../../../src/ledger/postgres/verify-log.ts';
import { openTeamDatabase } from '../../../src/operations/team/database.ts';
import { requireEnrolment } from '../../../src/team/sync/enrolment.ts';
import { nextPush } from '../../../src/team/sync/outbox.ts';
import { encodePush, PATHS } from '../../../src/team/sync/protocol.ts';
import { describeWith } from '../../support/needs.ts';
import { POSTGRES_REMEDY, type Postgres, postgresBin, startPostgres } from '../../support/postgres.ts';
import { startBalancer } from '../../sync/balancer.ts';
import { eventually, newMachine, tipOf } from '../../sync/support.ts';
import { query, startTeam } from '../../team/support.ts';

const MACHINES = 50;

describeWith(postgresBin, POSTGRES_REMEDY, 'fifty machines and two replicas', () => {
  let postgres: Postgres;
  let team: Awaited<ReturnType<typeof startTeam>>;
  beforeAll(async () => {
    // The server must ask for durable commits itself.
    postgres = await startPostgres({ synchronous_commit: 'off' });
    team = await startTeam(postgres);
  });
  afterAll(async () => {
    await team?.stop();
    await postgres?.remove();
  });

  /** With the background writer held still, a commit that did not wait for the disk is only in memory. */
  async function crash(underLoad) {
    const [{ pid }] = await query(team, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'");
    process.kill(pid, 'SIGSTOP');
    try {
      await underLoad();
    } finally {
      const stopped = postgres.stop('immediate');
      process.kill(pid, 'SIGKILL');
      await stopped;
    }
  }

  test('through kills, crashes and cut connections, each acknowledged event is there exactly once', {
    timeout: 180_000,
  }, async () => {
    const balancer = await startBalancer(team.replicas.map(({ url }) => url));
    onTestFinished(balancer.close);
    const machines = await Promise.all(
      Array.from({ length: MACHINES }, () => newMachine(team, { url: balancer.url })),
    );
    const [isWorking, acknowledged] = [{ now: true }, new Map()];
    let syncs = 0;
    const working = Promise.all(
      machines.map(async (machine, m) => {
        for (let turn = 0; isWorking.now; turn++) {
          // The machines share their session ids.
          machine.record(
            `session-${turn % 3}`,
            Array(1 + ((m + turn) % 40)).fill(`turn ${turn} of machine ${m}`),
          );
          try {
            acknowledged.set(machine.origin, (await machine.sync()).size);
            syncs++;
          } catch (error) {
            if (error.code !== 'TEAM_UNREACHABLE') throw error;
          }
        }
      }),
    );
    const goOn = (from = syncs) => Promise.race([working, eventually(() => syncs > from + MACHINES / 2)]);

    await goOn();
    for (const [i, { url, stop }] of team.replicas.entries()) {
      await stop('SIGKILL');
      await goOn();
      team.replicas[i] = await team.startReplica(['--port', new URL(url).port]);
      expect(balancer.cut()).toBeGreaterThan(0);
      await goOn();
    }
    balancer.receiptsToLose = MACHINES / 2;
    await goOn();
    expect(balancer.receiptsToLose).toBeLessThan(MACHINES / 2);
    const cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'shadow'";
    expect((await query(team, cut)).length).toBeGreaterThan(0);
    await goOn();

    for (const mode of ['crash', 'restart']) {
      await (mode === 'crash' ? crash(goOn) : postgres.stop());
      const [{ ledger, home, token }] = machines;
      const push = encodePush(
        nextPush(ledger, { size: 0, seen: 0 }, requireEnrolment(home).sharing, () => undefined),
      );
      for (const replica of team.replicas) {
        const answer = await replica.post(PATHS.events, push, {
          ...token.headers,
          'content-type': 'application/octet-stream',
        });
        expect([answer.status, answer.headers['retry-after']]).toEqual([503, '1']);
      }
      await sleep(300);
      const before = [...acknowledged];
      await postgres.start();
      const held = new Map(
        (await query(team, 'SELECT origin, size::int FROM logs')).map(({ origin, size }) => [origin, size]),
      );
      expect(before.filter(([origin, size]) => held.get(origin) < size)).toEqual([]);
      await goOn();
    }
    isWorking.now = false;
    await working;
    await Promise.all(machines.map((machine) => machine.sync()));

    // A machine warns if the server ever has less than it acknowledged, and would then have sent it again.
    expect(machines.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect((await team.replicas[0].get('/api/witness/alarms')).json).toEqual([]);
    const database = await openTeamDatabase(team.database);
    onTestFinished(() => database.close());
    const logs = await listLogs(database);
    for (const { ledger, origin } of machines) {
      const log = logs.find((one) => one.origin === origin);
      const own = ledger.read(() =>
        Array.from(selectEvents(ledger, 'ORDER BY leaf'), ({ hash, payload }) => ({ hash, payload })),
      );
      expect(
        await database.query('SELECT hash, payload FROM events WHERE log = $1 ORDER BY leaf', log.id),
      ).toEqual(own);
      expect(log.checkpoint).toBe(tipOf(ledger).note);
      await verifyLog(database, log.id);
    }
    const sum = (numbers) => numbers.reduce((total, number) => total + number);
    const { json: sessions } = await team.replicas[1].get('/api/sessions?limit=1000');
    expect(sum(sessions.map(({ events }) => events))).toBe(
      sum(machines.map(({ ledger }) => tipOf(ledger).checkpoint.size)),
    );
  });
});
