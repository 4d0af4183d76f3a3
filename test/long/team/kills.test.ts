import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { Context } from '../../../src/operations/context.ts';
import { bindOperations } from '../../../src/operations/index.ts';
import { CLI } from '../../support/shadow.ts';
import { enrolled, machineAt, tipOf } from '../../sync/support.ts';
import { describeTeam, query } from '../../team/support.ts';
import { chance } from '../support.ts';

const ROUNDS = 8;

describeTeam(
  '`shadow sync`, killed at seeded moments',
  (team) => {
    /** Kills it soon after the server has answered one of its requests, until a run ends first. Returns how often. */
    async function syncThroughKills({ env }, random) {
      for (let kills = 0; ; kills++) {
        const answered = () => team.replicas[0].stderr().split('"msg":"request"').length;
        const due = answered() + 1 + random.below(3 + kills);
        const child = spawn(process.execPath, [CLI, 'sync'], { env, stdio: 'ignore' });
        const watch = setInterval(() => answered() >= due && child.kill('SIGKILL'), 1 + random.below(20));
        const [status, signal] = await once(child, 'exit');
        clearInterval(watch);
        if (signal) continue;
        expect(status).toBe(0);
        return kills;
      }
    }

    test('loses and doubles no event, payload, erasure or lesson', { timeout: 300_000 }, async () => {
      const random = chance();
      const [author, reader] = [await enrolled(team), await enrolled(team)];
      const machine = machineAt(author.home);
      const shadow = bindOperations(new Context({ home: author.home }));
      const lessons = [];
      let kills = 0;
      for (let round = 0; round < ROUNDS; round++) {
        // Each round is three batches, and in every other one only hashes go.
        await shadow[round % 2 ? 'syncShare' : 'syncUnshare']({ all: true });
        machine.record(
          `round-${round}`,
          Array.from({ length: 200 }, (_, i) => `${i} ${'word '.repeat(2000)}`),
        );
        if (round > 0) await shadow.erase({ id: `round-${round - 1}`, events: [3] });
        lessons.push(`Lesson of round ${round}`);
        const { id } = await shadow.remember({ content: lessons.at(-1), projectDir: author.folder });
        await shadow.share({ id, projectDir: author.folder });
        kills += (await syncThroughKills(author, random)) + (await syncThroughKills(reader, random));
      }
      expect(kills).toBeGreaterThan(ROUNDS);

      const { origin, size, root } = tipOf(machine.ledger).checkpoint;
      expect((await team.replicas[0].get('/api/verify')).json).toMatchObject({
        ok: true,
        logs: expect.arrayContaining([expect.objectContaining({ origin, events: size, root })]),
      });
      const held =
        "SELECT count(*)::int AS events, count(payload)::int AS payloads FROM events WHERE type = 'prompt'";
      expect(await query(team, held)).toEqual([{ events: 200 * ROUNDS, payloads: 199 * ROUNDS + 1 }]);
      const received = reader.json('recall', 'lesson', '--all-projects', '--limit', '100');
      expect(received.map(({ content }) => content).sort()).toEqual(lessons.sort());
      expect([author.json('verify').ok, reader.json('verify').ok]).toEqual([true, true]);
      expect((await team.replicas[0].get('/api/witness/alarms')).json).toEqual([]);
    });
  },
  { count: 1 },
);
