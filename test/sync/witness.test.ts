import { expect, test } from 'vitest';
import { signCheckpoint } from '../../src/evidence/checkpoint.ts';
import { formatVerifierKey, openNote, parseVerifierKey, witnessKey } from '../../src/evidence/note.ts';
import { proveExtension, requestCosignature } from '../../src/ledger/anchoring/cosign.ts';
import { signerFrom } from '../../src/ledger/keys/signer.ts';
import { describeTeam, newKey, query } from '../team/support.ts';
import { enrolled, newDeveloper, newMachine, tipOf } from './support.ts';

const many = (count, word = 'step') => Array.from({ length: count }, (_, i) => `${word} ${i}`);

function requestOf(
  { ledger },
  old,
  { note = tipOf(ledger).note, proof }: { note?: string; proof?: string[] } = {},
) {
  const hashes = proof ?? ledger.read(() => proveExtension(ledger, old, ledger.tip().checkpoint.size));
  return `old ${old}\n${hashes.map((hash) => `${Buffer.from(hash, 'hex').toString('base64')}\n`).join('')}\n${note}`;
}

describeTeam('the server as a witness', (team) => {
  const add = (body, replica = 0) =>
    team.replicas[replica].post('/api/witness/add-checkpoint', body, {
      authorization: undefined,
      'content-type': undefined,
    });
  const statusOf = async (body) => (await add(body)).status;
  const keyText = async () => String((await team.replicas[0].get('/api/witness/key')).bytes).trim();
  const cosigner = async () => ({
    url: new URL(`${team.replicas[1].url}/api/witness`),
    key: parseVerifierKey(await keyText()),
  });
  const alarmsOf = async ({ origin }) =>
    (await team.replicas[1].get('/api/witness/alarms')).json.filter((alarm) => alarm.origin === origin);
  const sizeOf = async ({ origin }) =>
    Number((await query(team, 'SELECT size FROM logs WHERE origin = $1', origin))[0].size);

  test('add-checkpoint answers each case as the specification says', async () => {
    const machine = await newMachine(team);
    const { signer } = machine.ledger;
    const noteOf = (change, by = signer) =>
      signCheckpoint({ ...tipOf(machine.ledger).checkpoint, ...change }, by);
    const junk = 'ab'.repeat(32);
    expect(await statusOf(requestOf(machine, 0, { note: noteOf({ root: junk }) }))).toBe(422);
    expect(await statusOf(requestOf(machine, 0))).toBe(200);

    machine.record('a', many(5));
    expect(await statusOf(requestOf(machine, 0, { proof: [junk] }))).toBe(422);
    const first = await add(requestOf(machine, 0));
    const { signers } = openNote(tipOf(machine.ledger).note + first.bytes, [(await cosigner()).key]);
    expect(Math.abs(signers[0].time - Date.now() / 1000)).toBeLessThan(60);

    machine.record('a', many(6));
    const stale = await add(requestOf(machine, 0), 1);
    expect([stale.status, stale.headers['content-type'], String(stale.bytes)]).toEqual([
      409,
      'text/x.tlog.size',
      '5\n',
    ]);
    const good = requestOf(machine, 5);
    expect(await statusOf(requestOf(machine, 5, { note: noteOf({ origin: 'shadow/unknown' }) }))).toBe(404);
    expect(await statusOf(requestOf(machine, 5, { note: noteOf({}, signerFrom(newKey())) }))).toBe(403);
    expect(await statusOf(good.replace('\n11\n', '\n12\n'))).toBe(403);
    expect(await statusOf(requestOf(machine, 12, { proof: [] }))).toBe(400);
    for (const malformed of [
      '',
      good.replace('old 5', 'old 05'),
      good.replaceAll('\n', '\r\n'),
      'old 5\n\nnothing\n',
      requestOf(machine, 5, { proof: Array(64).fill(junk) }),
    ]) {
      expect(await statusOf(malformed)).toBe(400);
    }
    expect(await statusOf('x'.repeat(70_000))).toBe(413);
    expect(await alarmsOf(machine)).toMatchObject([{ kind: 'fork', cause: 'its first 0 events are others' }]);

    expect(await statusOf(requestOf(machine, 5, { proof: [junk] }))).toBe(422);
    expect(await statusOf(`${good}— someone.else/key AAAAAAAA\n`)).toBe(200);
    expect(await statusOf(requestOf(machine, 11))).toBe(200);
    expect(await statusOf(requestOf(machine, 11, { note: noteOf({ root: junk }) }))).toBe(422);
  });

  test('of two histories that race to two replicas, only one is ever cosigned', async () => {
    const machine = await newMachine(team);
    machine.record('a', many(3));
    await machine.sync();
    const clones = Array.from({ length: 8 }, () => machine.clone());
    for (const clone of clones) clone.record('a', many(2));
    const answers = await Promise.all(clones.map((clone, i) => add(requestOf(clone, 3), i % 2)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(7).fill(409)]);
  });

  test.each([
    ['rollback', 0],
    ['fork', 2],
    ['fork', 4],
    ['fork', 9],
  ])('an older copy with its own key is refused as a %s, after %i events of its own', async (kind, count) => {
    const machine = await newMachine(team);
    machine.record('a', many(3));
    const copy = machine.clone();
    machine.record('a', many(4, 'true'));
    await machine.sync();
    if (count > 0) copy.record('a', many(count, 'rewritten'));
    await expect(copy.sync()).rejects.toMatchObject({ details: { status: 409, code: 'STORE_FORKED' } });
    await expect(copy.sync()).rejects.toThrow('does not extend');
    await expect(requestCosignature(copy.ledger, await cosigner())).rejects.toThrow(
      'does not extend the 7 events',
    );
    const evidence = { kind, seen: tipOf(machine.ledger).note, offered: tipOf(copy.ledger).note };
    expect(await alarmsOf(machine)).toMatchObject([
      { ...evidence, via: 'witness' },
      { ...evidence, via: 'sync', times: 2 },
    ]);
    machine.record('a', ['the true history goes on']);
    expect(await machine.sync()).toMatchObject({ events: 1, size: 8 });
  });

  test('alarms are logged and counted, and listed only for an admin', async () => {
    const machine = await newMachine(team);
    const copy = machine.clone();
    machine.record('a', many(1));
    await machine.sync();
    const [replica] = team.replicas;
    const counted = async () =>
      Number(/alarms_total{kind="rollback"} (\d+)/.exec((await replica.get('/metrics')).bytes)[1]);
    const before = await counted();
    await expect(copy.sync()).rejects.toThrow('it has 0 events, but had 1');
    expect(await counted()).toBe(before + 1);
    await expect
      .poll(replica.stderr)
      .toContain(`"kind":"rollback","via":"sync","origin":"${machine.origin}"`);
    const reader = await team.token({ roles: ['read', 'write'] });
    expect((await replica.get('/api/witness/alarms', reader.headers)).status).toBe(403);
  });

  test('events must lead to a checkpoint that came without them, however many batches they take', async () => {
    const machine = await newMachine(team);
    machine.record('a', many(3));
    await machine.sync();
    const [shorter, longer] = [machine.clone(), machine.clone()];
    const wide = (word) => many(8, word.repeat(100_000));
    machine.record('a', wide('one'));
    await requestCosignature(machine.ledger, await cosigner());
    longer.record('a', [...wide('two'), 'more']);
    for (const copy of [shorter, longer]) await expect(copy.sync()).rejects.toThrow('does not extend');
    expect(await sizeOf(machine)).toBe(3);
    machine.record('a', wide('six'));
    expect(await machine.sync()).toMatchObject({ events: 16 });
  });

  test('`shadow anchor --witness` asks any witness, and keeps only what its key signed', async () => {
    const developer = await enrolled(team);
    developer.say('shop', 'anchored', 'Anything.');
    const url = `${team.replicas[0].url}/api/witness`;
    const level = () =>
      developer.json('export', 'anchored', '-o', 'a.json') && developer.json('verify', 'a.json').trust_level;
    const wrong = formatVerifierKey(witnessKey('other.example', signerFrom(newKey()).publicKey));
    expect(developer.run('anchor', '--witness', url, '--witness-key', wrong).stderr).toContain(
      'no cosignature by other.example',
    );
    expect(level()).toBe('SELF_SIGNED');
    expect(developer.run('anchor', '--witness', url, '--witness-key', await keyText()).stdout).toContain(
      'Cosigned by',
    );
    expect(level()).toBe('TIME_ANCHORED');

    const stranger = newDeveloper();
    stranger.say('shop', 'a', 'Anything.');
    expect(stranger.run('anchor', '--witness', url, '--witness-key', wrong).stderr).toMatch(
      /give its operator shadow\/\w+\+/,
    );
  });
});
