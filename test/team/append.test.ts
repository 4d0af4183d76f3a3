// What the team's database takes from a machine, and what it refuses.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sha256 } from '#crypto';
import { signCheckpoint } from '../../src/evidence/checkpoint.ts';
import { enrolLog, findLog } from '../../src/ledger/postgres/logs.ts';
import { MIGRATIONS, migrate } from '../../src/ledger/postgres/schema.ts';
import { verifyLog } from '../../src/ledger/postgres/verify-log.ts';
import { openTeamDatabase } from '../../src/operations/team/database.ts';
import { scratch } from '../support/needs.ts';
import { describeWithDatabases, newMachine, overTeam } from './machines.ts';

const countIn = async (database, table) => (await database.query(`SELECT FROM ${table}`)).length;
const failsWith = (promise, code) => expect(promise).rejects.toMatchObject({ code });

describeWithDatabases("the team's database", (open, cluster) => {
  test('stores each event once, however batches repeat, overlap or race', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'word', { prompts: 40 });
    const { id } = await machine.enrol(database);
    const send = (from, to) => machine.send(database, machine.batch(from, to));
    await expect(send(5, 10)).rejects.toMatchObject({ code: 'CONFLICT', details: { size: 0 } });
    await Promise.all([send(0, 20), send(0, 20), send(0, 33), send(0, 3)]);
    expect(await send(10, 17)).toMatchObject({ size: 33 });
    await send(30, machine.tip().size);
    expect(await countIn(database, 'events')).toBe(machine.tip().size);
    expect(await overTeam(database).sessions({})).toMatchObject([{ id: 'one', prompts: 40 }]);
    expect(await verifyLog(database, id)).toMatchObject(machine.tip());
  });

  test('refuses a batch with any member of any event changed, and keeps nothing of it', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'word');
    await machine.enrol(database);
    const batch = machine.batch();
    const other = '{"data":1,"salt":"0"}';
    const changes = [
      { seq: 7 },
      { stream: 'other' },
      { stream: 5 },
      { type: 'error' },
      { at: '\0' },
      { actor: null },
      { extensions: '{"a":1}' },
      { extensions: '{ }' },
      { extensions: `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}` },
      { payload: other },
      { payload: undefined },
      { payload: other, payloadHash: sha256(other) },
    ];
    for (const at of batch.leaves.keys()) {
      for (const change of at === 0 ? [...changes, { header: undefined }, { header: '{}' }] : changes) {
        const leaves = batch.leaves.with(at, { ...batch.leaves[at], ...change });
        await failsWith(
          machine.send(database, { ...batch, leaves }),
          expect.stringMatching(/INPUT_INVALID|STORE_FORKED/),
        );
      }
    }
    await failsWith(machine.send(database, { ...batch, leaves: batch.leaves.slice(1) }), 'INPUT_INVALID');
    for (const table of ['events', 'streams', 'session_streams', 'passages'])
      expect(await countIn(database, table)).toBe(0);
    expect(await machine.send(database, batch)).toMatchObject({ size: batch.leaves.length });
  });

  test('refuses a past that was rewritten with the right key, whether shorter, as long or longer', async () => {
    const [database, machine, copy] = [await open(), await newMachine(), scratch()];
    await machine.chat('one', 'word');
    cpSync(machine.home, copy, { recursive: true });
    await machine.chat('two', 'true', { prompts: 3 });
    const { size } = await machine.push(database);
    const rewriter = await newMachine(copy);
    await rewriter.chat('two', 'false', { prompts: 6 });
    for (const to of [size - 1, size, size + 2])
      await failsWith(rewriter.send(database, rewriter.batch(0, to)), 'STORE_FORKED');
    expect(await overTeam(database).search({ query: 'false' })).toEqual([]);
  });

  test('lets no machine write as another', async () => {
    const [database, one, other] = [await open(), await newMachine(), await newMachine()];
    await other.chat('forged', 'word');
    await other.shadow.rotateKey({});
    const log = await one.enrol(database);
    const checkpoint = signCheckpoint({ ...other.tip(), origin: log.origin }, other.ledger.signer);
    await failsWith(one.send(database, { ...other.batch(), checkpoint }), 'REFUSED');
    const claim = { origin: log.origin, owner: 'other', name: '', key: other.ledger.signer.publicKey };
    expect(await enrolLog(database, claim)).toEqual(log);
  });

  test('follows rotations, even in a batch that ends before them, and then refuses the old key', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'word');
    await machine.push(database);
    const retired = machine.ledger.signer;
    await machine.chat('two', 'word');
    for (const _ of [1, 2]) await machine.shadow.rotateKey({});
    const log = await machine.push(database, { step: 1 });
    expect(log).toMatchObject({ key: machine.ledger.signer.publicKey, chain: machine.ledger.signer.chain });
    await verifyLog(database, log.id);

    await machine.chat('three', 'word');
    const checkpoint = signCheckpoint(machine.tip(), retired);
    await failsWith(machine.send(database, { ...machine.batch(log.size), checkpoint, chain: [] }), 'REFUSED');
  });

  test('takes a delegated key until it expires or its maker revokes it, but not at a stranger’s word', async () => {
    const [database, maker, stranger] = [await open(), await newMachine(), await newMachine()];
    const home = scratch();
    await maker.shadow
      .delegateKey({ name: 'job', output: join(scratch(), 'job.pem') })
      .then(({ path }) => cpSync(path, join(home, 'keys', 'signing.pem')));
    const job = await newMachine(home);
    const work = async (id) => {
      await job.chat(id, 'word');
      return job.push(database);
    };
    const log = await work('one');
    expect(log.chain).toMatchObject([{ type: 'delegate' }]);

    stranger.revoke(log.key);
    await stranger.push(database);
    await work('two');

    const setChain = (chain) =>
      database.query('UPDATE logs SET chain = $1 WHERE id = $2', JSON.stringify(chain), log.id);
    await setChain([{ ...log.chain[0], expires_at: '2020-01-01T00:00:00.000Z' }]);
    await expect(work('three')).rejects.toThrow('expired');
    await setChain(log.chain);

    maker.revoke(log.key);
    await maker.push(database);
    await expect(work('four')).rejects.toThrow('revoked');
  });

  test('goes on taking a machine that revoked its own key and so has a new one', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'word');
    await machine.push(database);
    await machine.shadow.revokeKey({ output: join(scratch(), 'revocation.json') });
    await machine.chat('two', 'word');
    expect(await machine.push(database, { step: 1 })).toMatchObject({ size: machine.tip().size });
  });

  test.each([
    ["UPDATE events SET actor = 'tool' WHERE leaf = 5", 'event_changed'],
    ["UPDATE events SET payload = replace(payload, 'word', 'ward')", 'payload_changed'],
    ['UPDATE events SET payload = NULL WHERE leaf = 5', 'payload_changed'],
    ['DELETE FROM events WHERE leaf = 5', 'event_missing'],
    ['DELETE FROM events WHERE leaf = (SELECT max(leaf) FROM events)', 'event_missing'],
    ["UPDATE streams SET name = 'other'", 'stream_changed'],
    ['UPDATE nodes SET hash = sha256(hash)', 'tree_mismatch'],
    ["UPDATE logs SET checkpoint = replace(checkpoint, size::text, '9')", 'checkpoint_invalid'],
  ])('notices: %s', async (edit, reason) => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'word', { prompts: 20 });
    const { id } = await machine.push(database);
    await database.query(edit);
    await expect(verifyLog(database, id)).rejects.toMatchObject({ reason });
  });

  test('is set up once by replicas that start together, and refused when it is newer', async () => {
    const url = await cluster().createDatabase();
    const [database, ...others] = await Promise.all([1, 2, 3, 4].map(() => openTeamDatabase(url)));
    for (const other of others) await other.close();
    const migrateWith = (step) => database.transaction((sql) => migrate(sql, [...MIGRATIONS, step]));
    await expect(migrateWith('CREATE TABLE later (); SELECT 1 / 0')).rejects.toThrow('division');
    await migrateWith('CREATE TABLE later ()');
    await database.close();
    await failsWith(openTeamDatabase(url), 'LEDGER_TOO_NEW');
    await failsWith(openTeamDatabase(`${url}_absent`), 'CONFIG_INVALID');
  });

  test('says that it is unavailable while it is down, and has what it acknowledged after a crash', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await database.query('ALTER SYSTEM SET synchronous_commit = off');
    await cluster().stop();
    await failsWith(machine.push(database), 'DATABASE_UNAVAILABLE');
    await cluster().start();
    await machine.chat('one', 'word');
    const log = await machine.push(database);
    await cluster().stop('immediate');
    await cluster().start();
    expect(await findLog(database, log.origin)).toEqual(log);
  });
});
