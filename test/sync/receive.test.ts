import { expect, onTestFinished, test } from 'vitest';
import { signCheckpoint } from '../../src/evidence/checkpoint.ts';
import { signStatement } from '../../src/evidence/key-chain.ts';
import { rotate } from '../../src/ledger/keys/changes.ts';
import { share, unshare } from '../../src/team/sync/choices.ts';
import { nextPush } from '../../src/team/sync/outbox.ts';
import { encodePayloads, encodePush, PATHS, tokenDigest } from '../../src/team/sync/protocol.ts';
import { describeTeam, query } from '../team/support.ts';
import { startBalancer } from './balancer.ts';
import { enrolled, newMachine, serverHolds, tipOf } from './support.ts';

const EVERYTHING = { projects: [], all: true, own: true };
const pushOf = ({ ledger }, size = 0) => nextPush(ledger, { size, seen: size }, EVERYTHING, () => undefined);

describeTeam(
  'what the server takes from a machine',
  (team) => {
    const post = (path, body, { token }) =>
      team.replicas[0].post(path, body, {
        ...token.headers,
        ...(body instanceof Buffer && { 'content-type': 'application/octet-stream' }),
      });
    const countOf = async ({ origin }, column = '*') =>
      (
        await query(
          team,
          `SELECT count(${column})::int FROM events JOIN logs ON id = log WHERE origin = $1`,
          origin,
        )
      )[0].count;

    test('one machine cannot write as another, nor take over its log', async () => {
      const [alice, bob] = [await newMachine(team), await newMachine(team)];
      alice.record('hers', ['one']);
      const push = pushOf(alice);
      const forged = {
        ...push,
        checkpoint: signCheckpoint(tipOf(alice.ledger).checkpoint, bob.ledger.signer),
      };
      const hello = (signer, { token }) => ({
        statement: signStatement(
          { type: 'enrol', origin: alice.origin, token: tokenDigest(token.token) },
          signer,
        ),
      });
      const { signer: own } = bob.ledger;
      const handover = signStatement(
        { type: 'rotate', key: own.publicKey, origin: alice.origin, size: 0 },
        own,
      );
      const chain = [{ ...handover, by: alice.ledger.signer.publicKey }];
      const answers = await Promise.all([
        post(PATHS.events, encodePush(push), bob),
        post(PATHS.events, encodePush(forged), bob),
        post(PATHS.events, encodePush(forged), alice),
        post(PATHS.events, encodePush({ ...forged, chain }), alice),
        post(PATHS.payloads, encodePayloads(alice.origin, []), bob),
        team.replicas[0].get(`${PATHS.wanted}?origin=${alice.origin}&from=0`, bob.token.headers),
        post(PATHS.enrol, hello(own, bob), bob),
        post(PATHS.enrol, { ...hello(own, bob), chain }, bob),
        post(PATHS.enrol, hello(alice.ledger.signer, alice), bob),
      ]);
      expect(answers.map(({ status }) => status)).toEqual(Array(answers.length).fill(403));
      expect(await countOf(alice)).toBe(0);
      expect((await team.replicas[0].get('/api/witness/alarms')).json).toEqual([]);
      expect(await alice.sync()).toMatchObject({ events: 1 });
    });

    test('a key that was rotated out no longer speaks for the log', async () => {
      const machine = await newMachine(team);
      const stolen = machine.clone();
      rotate(machine.ledger);
      await machine.sync();
      stolen.record('a', ['one', 'two']);
      await expect(stolen.sync()).rejects.toMatchObject({ details: { status: 403 } });
    });

    test("a token for one project puts nothing before another's readers", async () => {
      const machine = await newMachine(team, { projects: ['shop'] });
      machine.record('inside', ['one'], 'shop');
      machine.record('outside', ['two'], 'bank');
      await machine.sync();
      const { headers } = await team.token({ roles: ['read'], projects: ['shop', 'bank'] });
      const ids = (await team.replicas[0].get('/api/sessions', headers)).json.map(({ id }) => id);
      expect([ids.includes('inside'), ids.includes('outside')]).toEqual([true, false]);
    });

    test('no damaged batch is stored, or fails the server', async () => {
      const machine = await newMachine(team);
      machine.record('a', ['one', 'two']);
      const { isLast: _, ...push } = pushOf(machine);
      const body = encodePush(push);
      const damaged = [
        Buffer.alloc(0),
        body.subarray(0, -1),
        Buffer.from(String(body).replaceAll('\n', '\r\n')),
      ];
      for (let at = body.indexOf('\n'); at < body.length; at += 7)
        damaged.push(Buffer.from(body).fill(body[at] ^ 1, at, at + 1));
      for (const odd of [null, -1, 1.5, 'text', [null], {}]) {
        for (const member of ['from', 'checkpoint']) damaged.push(encodePush({ ...push, [member]: odd }));
        for (const member of ['stream', 'seq', 'type', 'at', 'actor', 'payloadHash']) {
          damaged.push(
            encodePush({ ...push, leaves: push.leaves.map((leaf) => ({ ...leaf, [member]: odd })) }),
          );
        }
      }
      const statuses = new Set();
      for (const bytes of damaged) statuses.add((await post(PATHS.events, bytes, machine)).status);
      expect([...statuses].filter((status) => ![400, 404, 409].includes(status))).toEqual([]);
      expect(await countOf(machine)).toBe(0);
      for (const hello of [null, [], { statement: 1 }])
        expect((await post(PATHS.enrol, JSON.stringify(hello), machine)).status).toBe(403);
      expect((await post(PATHS.events, body, machine)).json).toMatchObject({ size: 2 });
    });

    test('a batch whose receipt was lost, or that comes late, is stored once and raises no alarm', async () => {
      const balancer = await startBalancer([team.replicas[0].url]);
      onTestFinished(balancer.close);
      const machine = await newMachine(team, { url: balancer.url });
      machine.record('a', ['one']);
      const late = [pushOf(machine), pushOf(machine, 1)];
      machine.record('a', ['two']);
      balancer.receiptsToLose = 2;
      expect(await machine.sync()).toMatchObject({ events: 2 });
      for (const push of late)
        expect((await post(PATHS.events, encodePush(push), machine)).json).toEqual({ size: 2, seen: 2 });
      expect([balancer.receiptsToLose, await countOf(machine)]).toEqual([0, 2]);
      expect(
        await query(team, 'SELECT FROM alarms JOIN logs ON id = log WHERE origin = $1', machine.origin),
      ).toEqual([]);
    });

    test('large events go in batches of their own, first or later, and one past the limit as its hash', async () => {
      const machine = await newMachine(team);
      const texts = [
        'small',
        '字'.repeat(1024 ** 2),
        'x'.repeat(14 * 1024 ** 2),
        'y'.repeat(16 * 1024 ** 2),
        'small',
      ];
      machine.record('at-once', texts);
      expect(await machine.sync()).toMatchObject({ events: 5 });
      expect(machine.warnings).toContain('event 3 of at-once is over 15 MiB, so only its hash is sent');
      unshare(machine.home, { all: true });
      machine.record('later', [...texts.slice(0, 2), ...Array(12_000).fill('many')]);
      await machine.sync();
      expect(await countOf(machine, 'payload')).toBe(4);
      share(machine.home, { all: true });
      expect(await machine.sync()).toMatchObject({ events: 0, payloads: 12_002 });
    });

    test("a session's summary and its search are whole once the last of its late payloads has come", async () => {
      const developer = await enrolled(team);
      for (let i = 0; i < 6; i++) developer.say('shop', 'long', `step ${i} `.repeat(30_000));
      developer.json('sync');
      const folder = async () => (await team.replicas[0].get('/api/sessions/long')).json.project;
      expect(await folder()).not.toBe(developer.projectAt('shop'));
      developer.json('sync', 'share', 'shop');
      expect(await folder()).toBe(developer.projectAt('shop'));
      const { json } = await team.replicas[0].get('/api/search?query=step&session=long');
      expect(JSON.stringify(json).match(/"seq":\d/g)).toHaveLength(6);
      // Or one search would hold the whole session in memory.
      const passages = "SELECT FROM passages JOIN streams ON streams.id = stream WHERE name = 'long'";
      expect((await query(team, passages)).length).toBeGreaterThan(5);
    });

    test('a machine signs no prefix of a tree that was edited', async () => {
      const machine = await newMachine(team);
      machine.record('edited', Array(8).fill('x'.repeat(300_000)));
      machine.ledger.exec('UPDATE events SET hash = zeroblob(32) WHERE leaf = 0');
      await expect(machine.sync()).rejects.toMatchObject({ code: 'LEDGER_TAMPERED' });
      expect(await serverHolds(team, 'edited')).toBe(false);
    });

    test('a server that went back to a backup is sent everything again, and the user is told', async () => {
      const machine = await newMachine(team);
      machine.record('restored', ['one', 'two']);
      await machine.sync();
      await query(
        team,
        "UPDATE logs SET origin = 'gone', first_hash = NULL WHERE origin = $1",
        machine.origin,
      );
      expect(await machine.sync()).toMatchObject({ events: 2 });
      expect(machine.warnings).toEqual([expect.stringContaining('lost 2 events')]);
    });
  },
  { count: 1 },
);
