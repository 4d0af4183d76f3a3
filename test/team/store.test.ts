// What is particular to a store of many machines: projects, namesakes, restores and erasure.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { failureOf } from '../../src/http/failure.ts';
import { patternFor } from '../../src/ledger/erasure/text-match.ts';
import { addPayloads } from '../../src/ledger/postgres/payloads.ts';
import { Scope } from '../../src/ledger/postgres/scope.ts';
import { verifyLog } from '../../src/ledger/postgres/verify-log.ts';
import { eraseInTeam } from '../../src/record/team/erase.ts';
import { indexPassages } from '../../src/record/team/passages.ts';
import { patienceOf } from '../../src/record/team/patience.ts';
import { TeamStore } from '../../src/record/team/store.ts';
import { scratch } from '../support/needs.ts';
import { describeWithDatabases, indexAll, newMachine, overTeam } from './machines.ts';

const idsOf = (list) => list.map(({ id, session }) => id ?? session).sort();
const sendLate = (database, machine, leaves) =>
  machine.locked(database, (sql, log) => addPayloads(sql, log, leaves));

async function restored(machine, withKey) {
  const { path } = await machine.shadow.backup({ output: scratch(), withKey });
  const empty = await newMachine();
  await empty.close();
  await empty.shadow.restore({ path });
  return newMachine(empty.home);
}

describeWithDatabases('a store of many machines', (open, cluster) => {
  test('shows a caller nothing of other projects', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('mine', 'shared', { cwd: '/work/shop' });
    await machine.chat('minefield', 'shared hidden', { cwd: '/work/payroll' });
    await machine.push(database);
    const [mine, hidden] = await Promise.all(['mine', 'minefield'].map((id) => machine.shadow.show({ id })));
    const narrow = overTeam(database, [mine.projectId]);
    for (const _ of ['waiting', 'indexed']) {
      expect(idsOf(await narrow.search({ query: 'shared' }))).toEqual(['mine']);
      expect(await narrow.search({ query: 'hidden', projectId: hidden.projectId })).toEqual([]);
      await indexAll(database);
    }
    expect(idsOf(await narrow.sessions({}))).toEqual(['mine']);
    expect(await narrow.sessions({ projectDir: '/work/payroll' })).toEqual([]);
    expect(await narrow.show({ id: 'min' })).toMatchObject({ id: 'mine' });
    for (const id of ['minefield', 'minefield@1']) {
      for (const asked of [
        () => narrow.show({ id }),
        () => narrow.proveEvent({ id, seq: 0 }),
        () => narrow.search({ query: 'a', session: id }),
      ]) {
        await expect(asked()).rejects.toMatchObject({ code: 'NOT_FOUND' });
      }
    }
    expect((await narrow.cost({})).rows).toEqual(
      (await machine.shadow.cost({ projectDir: '/work/shop' })).rows,
    );
    expect(await new Scope(database, [mine.projectId]).query('SELECT FROM events')).toHaveLength(mine.events);
    expect(await overTeam(database, []).sessions({})).toEqual([]);
  });

  test('finds a word that is not indexed yet however it is spelt, as it does once it is', async () => {
    const [database, machine] = [await open(), await newMachine()];
    const texts = [
      'a CART.js',
      'cart::js',
      'x\\cart\\js',
      'çart.js',
      'ｃａｒｔ.js',
      '\u001b cart-js',
      'cart js',
      'scart.js',
    ];
    for (const [i, text] of texts.entries()) await machine.chat(`s${i}`, text);
    await machine.push(database);
    const found = async () =>
      (await overTeam(database).search({ query: 'cart.js' })).map(({ session }) => session).sort();
    const expected = ['s0', 's1', 's2', 's3', 's4', 's5'];
    expect(await found()).toEqual(expected);
    await indexAll(database);
    expect(await found()).toEqual(expected);
  });

  test('tells a search that it gives up how long indexing will take, if that is gaining', async () => {
    const [database, machine] = [await open(), await newMachine()];
    for (let count = 0; count < 20; count++) await machine.chat(`waiting-${count}`, 'Anything');
    await machine.push(database);
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const refusalAfter = async (work) => {
      const goOn = patienceOf(database);
      vi.advanceTimersByTime(6000);
      await goOn();
      await work();
      vi.advanceTimersByTime(80_000);
      const { status, headers, body } = failureOf(await goOn().catch((error) => error));
      return [status, headers['Retry-After'], body.remediation.split(',')[0]];
    };
    expect(await refusalAfter(() => 'nothing')).toEqual([503, '60', expect.stringContaining('have ended')]);
    // Eight of the twenty in 80 seconds.
    expect(await refusalAfter(() => indexPassages(database))).toEqual([
      503,
      '120',
      'try again in about 2 minutes',
    ]);

    const query = database.query.bind(database);
    vi.spyOn(database, 'query').mockImplementation((...args) => {
      vi.advanceTimersByTime(10_000);
      return query(...args);
    });
    await expect(overTeam(database).search({ query: 'absent' })).rejects.toThrow('waiting to be indexed');
  });

  test('lets indexing wait for writes, and not for the searches that wait for it', async () => {
    const database = await open();
    const dawdle = (sql) => sql.query('SELECT pg_sleep(0.3)');
    for (const [run, isBusy] of [
      [() => dawdle(database), false],
      [() => database.transaction(dawdle), true],
    ]) {
      expect((await Promise.all([run(), database.isBusy()]))[1]).toBe(isBusy);
    }
  });

  test('keeps apart sessions that machines gave one id, even an id made to look like the other’s', async () => {
    const [database, one, other] = [await open(), await newMachine(), await newMachine()];
    await one.chat('same', 'first');
    await other.chat('same', 'second');
    await other.chat('same@1', 'third');
    for (const machine of [one, other]) await machine.push(database);
    const team = overTeam(database);
    expect(idsOf(await team.sessions({}))).toEqual(['same@1', 'same@1@2', 'same@2']);
    await expect(team.show({ id: 'same' })).rejects.toMatchObject({
      code: 'AMBIGUOUS',
      hint: 'give one of same@1, same@2',
    });
    for (const query of ['first', 'second', 'third']) {
      const [{ session }] = await team.search({ query });
      expect(JSON.stringify(await team.show({ id: session }))).toContain(query);
    }
  });

  test.each([true, false])(
    'counts once what a restored ledger repeats (with its key: %s)',
    async (withKey) => {
      const [database, old] = [await open(), await newMachine()];
      await old.chat('synced', 'word');
      await old.push(database);
      await old.chat('unsynced', 'word');
      const machine = await restored(old, withKey);
      await old.chat('lost', 'word');
      await machine.chat('later', 'word');
      await Promise.all([machine.push(database, { step: 2 }), old.push(database, { step: 2 })]);
      const team = overTeam(database);
      const sessions = await team.sessions({});
      expect([...new Set(idsOf(sessions).map((id) => id.split('@')[0]))]).toEqual([
        'later',
        'lost',
        'synced',
        'unsynced',
      ]);
      expect(sessions.reduce((sum, { prompts }) => sum + prompts, 0)).toBe(4);
      expect(await team.search({ query: 'word' })).toHaveLength(4);
      expect((await team.cost({})).total.tokens.input).toBe(40);
      expect(await team.show({ id: 'synced' })).toMatchObject({ id: 'synced', prompts: 1 });
    },
  );

  test.each([
    ['its key', true, undefined, 0],
    ['its token', false, 'token', 0],
    ['neither', false, undefined, 1],
  ])(
    'lets a restored ledger erase from the old log only with its key or token: %s',
    async (_, withKey, owner, left) => {
      const [database, old] = [await open(), await newMachine()];
      await old.chat('one', 'secret');
      await old.push(database, { owner: 'token' });
      const machine = await restored(old, withKey);
      await machine.shadow.erase({ match: 'secret' });
      await machine.push(database, { owner });
      expect(await overTeam(database).search({ query: 'secret' })).toHaveLength(left);
    },
  );

  test('never takes an erased payload again: not late, not in a repeat, and not from a backup', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'secret');
    const [batch, backup] = [machine.batch(), await restored(machine, false)];
    await machine.push(database, { payloads: false });
    await machine.shadow.erase({ match: 'secret' });
    await machine.push(database);
    expect(await sendLate(database, machine, batch.leaves)).toBe(batch.leaves.length - 1);
    await machine.send(database, batch);
    await backup.push(database);
    await sendLate(database, backup, batch.leaves);
    expect(await database.query("SELECT FROM events WHERE payload LIKE '%secret%'")).toEqual([]);
  });

  test('reads a session whole when its payloads are too large for one page', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('large', 'a few words '.repeat(20_000), { prompts: 20 });
    const { id } = await machine.push(database);
    expect((await overTeam(database).show({ id: 'large' })).timeline).toEqual(
      (await machine.shadow.show({ id: 'large' })).timeline,
    );
    await verifyLog(database, id);
  });

  test("knows a session's folder though its last payload never comes", async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'word', { cwd: '/work/shop' });
    await machine.push(database, { payloads: false });
    await sendLate(database, machine, machine.batch().leaves.slice(0, -1));
    expect(await overTeam(database).sessions({})).toMatchObject([{ project: '/work/shop' }]);
  });

  test('takes a late payload only if it matches its hash', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'word');
    await machine.push(database, { payloads: false });
    const [first, second] = machine.batch().leaves;
    for (const wrong of [
      { ...second, payload: first.payload },
      { ...second, leaf: 99 },
    ]) {
      await expect(sendLate(database, machine, [first, wrong])).rejects.toMatchObject({
        code: 'INPUT_INVALID',
      });
    }
    expect(await database.query('SELECT FROM events WHERE payload IS NOT NULL')).toEqual([]);
  });

  test('erases by age, text or session what one ledger would, and records each erasure', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('old', 'word', { start: Date.UTC(2020, 0) });
    await machine.chat('new', 'word Secret', { prompts: 2 });
    await machine.shadow.rotateKey({});
    const { id } = await machine.push(database);
    const store = new TeamStore(database, 'all');
    const recorded = [];
    const record = async (_, erasure) => recorded.push(erasure);
    const before = '2021-01-01T00:00:00.000Z';
    const choices = [
      [{ before }, { before }],
      [{ match: 'secret' }, { pattern: patternFor('secret') }],
      [
        { id: 'new', events: '0' },
        { streams: (await store.find('new')).streams, seqs: [[0, 0]] },
      ],
    ];
    for (const [local, team] of choices) {
      const { sessions } = await machine.shadow.erase(local);
      expect(sessions).toHaveLength(1);
      expect(await eraseInTeam(new TeamStore(database, ['other']), { ...team, record })).toMatchObject({
        sessions: [],
      });
      for (const dryRun of [true, false])
        expect(await eraseInTeam(store, { ...team, dryRun, record })).toMatchObject({ sessions });
      expect(await eraseInTeam(store, { ...team, dryRun: true, record })).toMatchObject({ sessions: [] });
    }
    expect(recorded).toHaveLength(3);
    expect(await store.list({})).toMatchObject(await machine.shadow.sessions({}));
    await verifyLog(database, id);
  });

  test('has erased text in none of its tables’ files once they are rewritten', async () => {
    const [database, machine] = [await open(), await newMachine()];
    await machine.chat('one', 'quokka', { cwd: '/home/quokka', prompts: 5 });
    await machine.chat('two', 'word');
    await machine.push(database);
    await indexAll(database);
    await database.query('ANALYZE');
    const [{ oid }] = await database.query('SELECT oid FROM pg_database WHERE datname = current_database()');
    const folder = join(cluster().data, 'base', String(oid));
    const holding = async () => {
      await database.query('CHECKPOINT');
      return readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes('quokka'));
    };
    expect(await holding()).not.toEqual([]);
    await machine.shadow.erase({ match: 'quokka' });
    await machine.push(database);
    await database.query('VACUUM FULL events, session_streams');
    expect(await holding()).toEqual([]);
  });
});
