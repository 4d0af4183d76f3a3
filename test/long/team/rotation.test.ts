import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loan } from '../../credit/support.ts';
import { whole } from '../../http/support.ts';
import { newUser } from '../../support/shadow.ts';
import { enrolled } from '../../sync/support.ts';
import { describeTeam, query } from '../../team/support.ts';

describeTeam(
  "rotating the team's key",
  (team) => {
    const useKey = (env, path) =>
      Object.assign(env, { SHADOW_SIGNING_KEY: '', SHADOW_SIGNING_KEY_FILE: path });

    test('machines and readers follow, all that was stored still verifies, and the old key is shut out', async () => {
      const {
        operator,
        replicas: [old],
      } = team;
      const port = new URL(old.url).port;
      const [developer, absent] = [await enrolled(team), await enrolled(team)];
      const decide = (replica, id) =>
        replica.post('/api/loan-council', { loan: loan({ loan_id: id }) }, { 'idempotency-key': id });
      for (const machine of [developer, absent]) machine.json('sync', 'share', '--all');
      absent.say('shop', 'earlier', 'Before.');
      absent.json('sync');
      developer.json('memory', 'share', developer.json('remember', 'Keep prices in whole cents').id);
      developer.json('sync');
      await old.post('/api/evidence/events', whole('posted'));
      const decided = (await decide(old, 'L-1')).json;
      const save = (name, content) => writeFileSync(join(operator.folder, name), content);
      save('first.pem', (await old.get('/api/attestation-info')).json.public_key_pem);
      const first = operator.env.SHADOW_SIGNING_KEY;

      // A machine's rotation does not hand on the secret of the keyed hashes.
      operator.json('keys', 'rotate', '--yes', '-o', 'wrong.pem');
      useKey(operator.env, 'wrong.pem');
      await expect(team.startReplica()).rejects.toThrow('rotate --team');
      Object.assign(operator.env, { SHADOW_SIGNING_KEY: first, SHADOW_SIGNING_KEY_FILE: '' });
      expect(operator.run('keys', 'rotate', '--team').stderr).toContain('output');
      operator.json('keys', 'rotate', '--team', '-o', 'second.pem');
      useKey(operator.env, 'second.pem');
      expect(operator.run('keys', 'rotate', '--team', '-o', 'second.pem').stderr).toContain('exists');
      const third = operator.json('keys', 'rotate', '--team', '-o', 'third.pem');
      useKey(operator.env, 'third.pem');
      await team.startReplica();
      const statuses = [
        await old.get('/api/ready'),
        await old.get('/api/sessions'),
        await decide(old, 'L-2'),
      ];
      expect(statuses.map(({ status }) => status)).toEqual([503, 503, 503]);
      await old.stop();
      const next = await team.startReplica(['--port', port]);

      expect((await decide(next, 'L-1')).json).toEqual(decided);
      await decide(next, 'L-2');
      expect((await next.get('/api/verify-decisions')).json.chains).toMatchObject([
        { ok: true, decisions: 2 },
      ]);
      expect((await next.get('/api/verify')).json.ok).toBe(true);
      expect((await next.get('/api/sessions/earlier/verify')).json.recorder.cosigned).toBe(true);
      save('witness.txt', (await next.get('/api/witness/key')).bytes);
      for (const id of ['earlier', 'posted']) {
        save('bundle.json', (await next.get(`/api/sessions/${id}/bundle`)).bytes);
        const verdict = operator.json(
          'verify',
          'bundle.json',
          '--public-key',
          'first.pem',
          '--witness-key',
          'witness.txt',
        );
        expect(verdict).toMatchObject({ ok: true, authority: { rotations: 2 } });
      }

      developer.say('shop', 'later', 'After.');
      expect(developer.run('sync')).toMatchObject({ status: 0, stderr: '' });
      expect(developer.json('sync', 'status')).toMatchObject({
        serverKey: third.fingerprint,
        sharing: { all: true },
      });
      developer.json('export', 'later', '-o', 'later.json');
      expect(developer.json('verify', 'later.json').trust_level).toBe('TIME_ANCHORED');
      expect(developer.run('sync')).toMatchObject({ status: 0, stderr: '' });
      expect(developer.run('memory', 'share').stdout).toContain('whole cents');
      absent.enrol(next.url, (await team.token()).token);
      expect(absent.json('sync', 'status')).toMatchObject({
        serverKey: third.fingerprint,
        sharing: { all: true },
      });

      // Whoever kept the first key, and set up a server with it at the same address.
      Object.assign(operator.env, { SHADOW_SIGNING_KEY: first, SHADOW_SIGNING_KEY_FILE: '' });
      await expect(team.startReplica()).rejects.toThrow('belongs to the key');
      await next.stop();
      await query(team, 'DELETE FROM team');
      await team.startReplica(['--port', port]);
      expect(developer.run('sync').stderr).toContain('so no event was sent');
    }, 120_000);
  },
  { count: 1 },
);

describeTeam(
  "revoking the team's old key",
  (team) => {
    test("a machine that has the revocation follows the operator's rotation, and no other", async () => {
      const {
        operator,
        replicas: [old],
      } = team;
      const developer = await enrolled(team);
      const { previous } = operator.json('keys', 'rotate', '--team', '-o', 'ours.pem');
      operator.json('keys', 'rotate', '--team', '-o', 'stolen.pem');
      const [keeper, ours] = [newUser(), join(operator.folder, 'ours.pem')];
      keeper.env.SHADOW_SIGNING_KEY_FILE = ours;
      developer.json(
        'keys',
        'trust',
        keeper.json('keys', 'revoke', previous, '--yes', '-o', 'revocation.json').path,
      );

      expect(developer.run('sync').stderr).toContain('which was revoked');
      await old.stop();
      const syncWith = async (key) => {
        await query(team, 'DELETE FROM team');
        Object.assign(operator.env, { SHADOW_SIGNING_KEY: '', SHADOW_SIGNING_KEY_FILE: key });
        const replica = await team.startReplica(['--port', new URL(old.url).port]);
        const { stderr } = developer.run('sync');
        await replica.stop();
        return stderr;
      };
      expect(await syncWith('stolen.pem')).toContain('so no event was sent');
      expect(await syncWith('ours.pem')).toBe('');
    });
  },
  { count: 1 },
);
