import { createPublicKey } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { signCheckpoint } from '../../src/evidence/checkpoint.ts';
import { formatVerifierKey, witnessKey } from '../../src/evidence/note.ts';
import { fingerprint, toPem } from '../../src/evidence/public-key.ts';
import { verifyBundle } from '../../src/index.ts';
import { rotate } from '../../src/ledger/keys/changes.ts';
import { signerFrom } from '../../src/ledger/keys/signer.ts';
import { unshare } from '../../src/team/sync/choices.ts';
import { newUser } from '../support/shadow.ts';
import { describeTeam, newKey, query } from '../team/support.ts';
import { exported, newMachine, tipOf } from './support.ts';

describeTeam(
  'exports from a team',
  (team) => {
    const get = (path, headers?) => team.replicas[0].get(path, headers);
    let witness: string;
    let serverPem: string;
    beforeAll(async () => {
      witness = String((await get('/api/witness/key')).bytes);
      serverPem = createPublicKey(team.operator.env.SHADOW_SIGNING_KEY).export({
        type: 'spki',
        format: 'pem',
      });
    });

    test("a machine's export carries the first cosignature that covers it, which counts only against the reader's key", async () => {
      const machine = await newMachine(team);
      const publicKey = toPem(machine.ledger.signer.publicKey);
      machine.record('cosigned', ['one', 'two']);
      await machine.sync();
      rotate(machine.ledger);
      machine.record('later', ['three']);
      await machine.sync();
      const bundle = exported(machine.ledger, 'cosigned');
      const check = (witnessKeys, given = bundle) =>
        verifyBundle(given, { publicKey, witnessKeys, checkAnchors: 'full' });
      const result = check(witness);
      expect(result).toMatchObject({
        trustLevel: 'TIME_ANCHORED',
        anchors: [{ treeSize: 4 }, { treeSize: 2 }, { kind: 'cosignature', ok: true, covers: 'events' }],
      });
      expect(Math.abs(Date.parse(result.anchoredAt) - Date.now())).toBeLessThan(60_000);

      const namesake = formatVerifierKey(witnessKey(witness.split('+')[0], signerFrom(newKey()).publicKey));
      const backdated = structuredClone(bundle);
      backdated.external_anchors[1].checkpoint = bundle.external_anchors[1].checkpoint.replace(
        /\S+\n$/,
        (text) => {
          const bytes = Buffer.from(text, 'base64');
          bytes[8] -= 1;
          return `${bytes.toString('base64')}\n`;
        },
      );
      for (const unconfirmed of [check([]), check(namesake), check(witness, backdated)]) {
        expect(unconfirmed).toMatchObject({
          ok: true,
          trustLevel: 'SELF_SIGNED',
          anchors: [{}, {}, { ok: false }],
        });
      }
      machine.record('cosigned', ['not yet seen']);
      expect(check(witness, exported(machine.ledger, 'cosigned')).trustLevel).toBe('SELF_SIGNED');
    });

    test('the command takes a witness key as text, as a file, or from those that are trusted', async () => {
      const [machine, reader] = [await newMachine(team), newUser()];
      machine.record('read', ['one']);
      await machine.sync();
      const files = {
        'read.json': JSON.stringify(exported(machine.ledger, 'read')),
        'signer.pem': toPem(machine.ledger.signer.publicKey),
        'witness.txt': `\ufeff${witness.trim()}\r\n\r\n`,
      };
      for (const [name, text] of Object.entries(files)) writeFileSync(join(reader.folder, name), text);
      const level = (...args) =>
        reader.json('verify', 'read.json', '--public-key', 'signer.pem', ...args).trust_level;
      expect([
        level(),
        level('--witness-key', witness.trim()),
        level('--witness-key', 'witness.txt'),
      ]).toEqual(['SELF_SIGNED', 'TIME_ANCHORED', 'TIME_ANCHORED']);
      reader.json('keys', 'trust', '--witness', 'witness.txt');
      expect(level()).toBe('TIME_ANCHORED');
      reader.json('keys', 'trust', '--remove', witness.split('+')[0]);
      expect(level()).toBe('SELF_SIGNED');
    });

    test("the server's bundle is sealed by its key, and says which machine recorded it", async () => {
      const machine = await newMachine(team, { name: 'laptop' });
      machine.record(
        'served',
        Array.from({ length: 1200 }, (_, i) => `step ${i} \u0000 é\t😀`),
      );
      await machine.sync();
      unshare(machine.home, { all: true });
      machine.record('served', ['kept at home']);
      await machine.sync();
      const { json: bundle } = await get('/api/sessions/served/bundle');
      const key = fingerprint(machine.ledger.signer.publicKey);
      expect(bundle.events.slice(0, 1200)).toEqual(exported(machine.ledger, 'served').events.slice(0, 1200));
      expect(verifyBundle(bundle, { publicKey: serverPem, witnessKeys: witness })).toMatchObject({
        ok: true,
        recordedBy: key,
        payloads: { checked: 1201, omitted: 1, removed: 0 },
        // The signer is no outside witness of its own bundle.
        trustLevel: 'SELF_SIGNED',
        anchors: [
          { ok: true, ofRecorder: true, origin: machine.origin },
          { kind: 'cosignature', ok: true },
        ],
      });
      expect(verifyBundle(bundle, { publicKey: toPem(machine.ledger.signer.publicKey) }).ok).toBe(false);
      expect((await get('/api/sessions/served/verify')).json).toMatchObject({
        ok: true,
        events: 1201,
        recorder: { machine: 'laptop', key, cosigned: true },
      });
      const { json: bare } = await get('/api/sessions/served/bundle?payloads=false');
      expect(verifyBundle(bare, { publicKey: serverPem }).payloads).toEqual({
        checked: 1,
        omitted: 1201,
        removed: 0,
      });

      const [insider, outsider] = await Promise.all(
        ['shop', 'other'].map((one) => team.token({ roles: ['read'], projects: [one] })),
      );
      for (const route of ['bundle', 'verify']) {
        expect((await get(`/api/sessions/served/${route}`, insider.headers)).status).toBe(200);
        expect((await get(`/api/sessions/served/${route}`, outsider.headers)).status).toBe(404);
      }
    });

    const OF = 'stream = (SELECT id FROM streams WHERE name = $1)';
    const CUT = `cut AS (DELETE FROM events WHERE seq >= 32 AND ${OF}) UPDATE streams
      SET length = 32, head = (SELECT encode(hash, 'hex') FROM events WHERE seq = 31 AND stream = id) WHERE name = $1`;
    test.each([
      ['payload_changed', `UPDATE events SET payload = replace(payload, 'two', 'too') WHERE ${OF}`],
      ['payload_changed', `UPDATE events SET payload = NULL WHERE seq = 1 AND ${OF}`],
      ['event_changed', `UPDATE events SET actor = 'agent' WHERE seq = 1 AND ${OF}`],
      ['event_missing', `DELETE FROM events WHERE seq = 1 AND ${OF}`],
      ['event_missing', `WITH ${CUT}`],
    ])('an edit to the database is never sealed: %s', async (reason, statement) => {
      const machine = await newMachine(team);
      const id = machine.origin.slice(7);
      machine.record(id, ['one', 'two', ...Array(46).fill('more')]);
      await machine.sync();
      await query(team, statement, id);
      expect((await get(`/api/sessions/${id}/verify`)).json).toMatchObject({ ok: false, reason });
      expect((await get(`/api/sessions/${id}/bundle`)).json.code).toBe('LEDGER_TAMPERED');
    });

    test("a session's export reads nothing of the events that came after it", async () => {
      const machine = await newMachine(team);
      machine.record('earlier', Array(32).fill('one'));
      machine.record('afterwards', Array(32).fill('two'));
      await machine.sync();
      await query(team, `DELETE FROM events WHERE ${OF}`, 'afterwards');
      expect((await get('/api/sessions/earlier/verify')).json).toMatchObject({ ok: true, events: 32 });
    });

    test('a log is never sealed if its key and checkpoint were both replaced in the database', async () => {
      const [machine, forger] = [await newMachine(team), signerFrom(newKey())];
      machine.record('rekeyed', ['one']);
      await machine.sync();
      const note = signCheckpoint(tipOf(machine.ledger).checkpoint, forger);
      await query(
        team,
        'UPDATE logs SET key = $1, checkpoint = $2 WHERE origin = $3',
        forger.publicKey,
        note,
        machine.origin,
      );
      expect((await get('/api/sessions/rekeyed/verify')).json).toMatchObject({
        ok: false,
        reason: 'checkpoint_invalid',
      });
    });
  },
  { count: 1 },
);
