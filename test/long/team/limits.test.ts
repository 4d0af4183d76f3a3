import { expect, test } from 'vitest';
import { encodePush, PATHS } from '../../../src/team/sync/protocol.ts';
import { newMachine } from '../../sync/support.ts';
import { newMachine as openLedger } from '../../team/machines.ts';
import { describeTeam } from '../../team/support.ts';

const MIB = 2 ** 20;

describeTeam(
  "each of a team server's limits takes what reaches it, and refuses one more",
  (team) => {
    const get = (path) => team.replicas[0].get(`/api/${path}`);
    const outcome = ({ status, json }) => (status === 200 ? 200 : `${status} ${json.code}`);
    const OVER = '413 LIMIT_EXCEEDED';

    async function sender() {
      const machine = await newMachine(team);
      const { batch } = await openLedger(machine.home);
      const headers = { ...machine.token.headers, 'content-type': 'application/octet-stream' };
      const bodyOf = (to) => encodePush({ ...batch(0, to), seen: 0, proof: [] });
      return {
        ...machine,
        bodyOf,
        send: async (body) => outcome(await team.replicas[0].post(PATHS.events, body, headers)),
      };
    }

    test('events in a batch, sessions in a list, and hits', { timeout: 120_000 }, async () => {
      const { ledger, record, bodyOf, send, sync } = await sender();
      ledger.sql('PRAGMA synchronous = OFF').run();
      for (let i = 0; i <= 10_000; i++) record(`session-${i}`, ['walrus']);
      expect([await send(bodyOf(10_001)), await send(bodyOf(10_000))]).toEqual([OVER, 200]);
      expect((await get('sessions')).json).toHaveLength(10_000);
      await sync();
      expect(outcome(await get('sessions'))).toBe(OVER);
      expect((await get('sessions?limit=10000')).json).toHaveLength(10_000);
      expect((await get('search?query=walrus&limit=1000')).json).toHaveLength(1000);
      expect(outcome(await get('search?query=walrus&limit=1001'))).toBe(OVER);
    });

    test('bytes in a batch', async () => {
      const { record, bodyOf, send } = await sender();
      record('wide', ['x'.repeat(16 * MIB - 10_000)]);
      const body = bodyOf(1);
      const padded = (size) => Buffer.concat([Buffer.alloc(size - body.length, ' '), body]);
      expect([await send(padded(16 * MIB + 1)), await send(padded(16 * MIB))]).toEqual([OVER, 200]);
    });

    test('bytes of a session that is shown, though not of its bundle', { timeout: 120_000 }, async () => {
      const { record, sync } = await sender();
      record('long', Array(64).fill('x'.repeat(MIB - 1000)));
      await sync();
      expect(outcome(await get('sessions/long'))).toBe(200);
      record('long', ['x'.repeat(64_000)]);
      await sync();
      expect([outcome(await get('sessions/long')), outcome(await get('sessions/long/bundle'))]).toEqual([
        OVER,
        200,
      ]);
    });

    test.each([
      [100, (size) => ({ name: 'n'.repeat(size) })],
      [128, (size) => ({ projects: ['p'.repeat(size)] })],
      [1000, (size) => ({ projects: Array.from({ length: size }, (_, i) => `p${i}`) })],
    ])("a token's terms: %i", async (most, termsOf) => {
      const make = async (size) => (await team.replicas[0].post('/api/tokens', termsOf(size))).status;
      expect([await make(most), await make(most + 1)]).toEqual([200, 400]);
    });
  },
  { count: 1 },
);
