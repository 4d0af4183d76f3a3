import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession } from '../../support/claude-lines.ts';
import { enrolled, eventually, machineAt, newDeveloper, serverHolds } from '../../sync/support.ts';
import { describeTeam, newKey, query } from '../../team/support.ts';

describeTeam(
  'shadow sync',
  (team) => {
    const alarms = async () => (await team.replicas[0].get('/api/witness/alarms')).json;

    test('enrolling sends hashes only, and keeps the token private', async () => {
      const developer = newDeveloper();
      developer.say('shop', 'first', 'Rename the walrus.');
      const { token } = await team.token({ name: 'laptop', roles: ['write'] });
      const { status, stdout } = developer.enrol(`${team.replicas[0].url}/`, `\ufeff${token}\r\n`);
      expect([status, stdout]).toEqual([0, expect.stringMatching(/Enrolled as laptop.*Sent 2 new events/s)]);
      expect(await serverHolds(team, 'first')).toBe(true);
      expect(await serverHolds(team, 'walrus')).toBe(false);
      expect(await serverHolds(team, developer.folder)).toBe(false);

      const shown = [['sync'], ['sync', 'status'], ['doctor']].flatMap((args) =>
        [[], ['--json']].map((json) => developer.run(...args, ...json).stdout),
      );
      expect(stdout + shown.join('') + team.replicas[0].stderr()).not.toContain(token);
      expect(statSync(join(developer.home, 'keys/team.json')).mode & 0o077).toBe(0);
      expect(developer.json('sync')).toMatchObject({ events: 0, size: 2 });
    });

    test('a refused enrolment says why, and keeps nothing', async () => {
      const developer = newDeveloper();
      const { url } = team.replicas[0];
      const [writer, reader] = [
        await team.token({ roles: ['write'] }),
        await team.token({ roles: ['read'] }),
      ];
      expect(developer.enrol('http://team.invalid', writer.token).stderr).toContain('--allow-http');
      expect(developer.enrol(url, '').stderr).toContain('SHADOW_SYNC_TOKEN');
      expect(developer.enrol(`${url}/api`, writer.token).stderr).toContain('shadow serve --database');
      expect(developer.enrol(url.replace('http', 'https'), writer.token).stderr).toContain('write http://');
      expect(developer.run('sync', url).stderr).toContain('shadow sync --help');
      expect(developer.enrol(url, 'unknown').stderr).toContain('unknown, expired or revoked');
      expect(developer.enrol(url, reader.token).stderr).toContain('write');
      expect(developer.enrol(url, writer.token, '--server-key', 'abcd').stderr).toContain('not sha256:abcd');
      expect(developer.json('sync', 'status')).toEqual({ enrolled: false });
      expect(developer.run('sync').stderr).toContain('belongs to no team');
    });

    test("a shared project's payloads follow, earlier ones too, and no other's", async () => {
      const developer = await enrolled(team);
      developer.say('shop', 'shop-1', 'Earlier heron.');
      developer.say('diary', 'diary-1', 'Private otter.');
      developer.runIn(developer.projectAt('shop'), 'remember', 'The marmot deploys on Fridays.');
      developer.json('sync');
      expect(developer.json('sync', 'share', 'shop').synced).toMatchObject({ events: 0, payloads: 2 });
      const held = () =>
        Promise.all(['heron', 'otter', 'marmot', 'badger'].map((text) => serverHolds(team, text)));
      expect(await held()).toEqual([true, false, false, false]);

      expect(developer.run('sync', 'unshare', 'shoop').stderr).toContain('is not shared');
      developer.json('sync', 'unshare', 'shop');
      developer.say('shop', 'shop-1', 'Later badger.');
      developer.json('sync', 'share', '--own');
      expect(await held()).toEqual([true, false, false, false]);
      developer.json('sync', 'share', 'shop');
      expect(await held()).toEqual([true, false, false, true]);
    });

    test('the end of a turn syncs by itself, an erasure follows, and a pause sends nothing', async () => {
      const developer = await enrolled(team);
      developer.json('sync', 'share', '--all');
      developer.json('pause');
      developer.say('shop', 'turns', 'Paused lemur.');
      developer.json('resume');
      developer.say('shop', 'turns', 'Recorded gecko.');
      expect(developer.endTurn('shop', 'turns')).toMatchObject({ status: 0, stderr: '' });
      await eventually(() => serverHolds(team, 'gecko'));
      expect(await serverHolds(team, 'lemur')).toBe(false);
      developer.json('erase', '--match', 'gecko', '--yes');
      await eventually(async () => !(await serverHolds(team, 'gecko')));
    });

    test('work done while the server is away shows in doctor, and catches up', async () => {
      const away = await team.startReplica();
      const developer = newDeveloper();
      developer.enrol(away.url, (await team.token({ roles: ['write'] })).token);
      await away.stop();
      developer.say('shop', 'offline-1', 'On a train.');
      developer.endTurn('shop', 'offline-1');
      await eventually(() => developer.json('sync', 'status').failure);
      const check = () =>
        JSON.parse(developer.run('doctor', '--json').stdout).checks.find(({ name }) => name === 'sync');
      expect(check()).toMatchObject({
        status: 'warning',
        detail: expect.stringMatching(/not available.*waiting: 3/),
      });

      await team.startReplica(['--port', new URL(away.url).port]);
      developer.endTurn('shop', 'offline-2');
      await eventually(() => developer.json('sync', 'status').waiting === 0);
      expect(await serverHolds(team, 'offline-1')).toBe(true);
      expect(check().status).toBe('ok');
    });

    test('a new token, a rotation and a restore each keep the machine syncing', async () => {
      const developer = await enrolled(team);
      developer.json('sync', 'share', '--all');
      developer.say('shop', 'kept', 'Before the backup.');
      developer.json('backup', 'monday.db');
      await team.replicas[0].post('/api/tokens/revoke', { id: developer.token });
      expect(developer.run('sync').stderr).toContain('ask for a new token');
      expect(developer.run('doctor').stdout).toContain('revoked');

      developer.json('keys', 'rotate');
      expect(
        developer.enrol(team.replicas[0].url, (await team.token({ roles: ['write'] })).token).status,
      ).toBe(0);
      developer.say('shop', 'lost', 'After the rotation, an ibex.');
      developer.json('keys', 'revoke', '--yes', '-o', 'revocation.json');
      developer.json('sync');
      expect(await alarms()).toEqual([]);

      developer.json('restore', 'monday.db', '--yes');
      developer.say('shop', 'kept', 'After the restore, a tapir.');
      developer.json('sync');
      expect([await serverHolds(team, 'ibex'), await serverHolds(team, 'tapir')]).toEqual([true, true]);
      expect(await alarms()).toMatchObject([
        { kind: 'restore', cause: expect.stringContaining('to 2 of its 7') },
      ]);
      developer.json('export', 'kept', '-o', 'kept.json');
      expect(developer.json('verify', 'kept.json').trust_level).toBe('TIME_ANCHORED');
    });

    test('a past that was rewritten and then restored is marked, and the first version is still the one served', async () => {
      const get = (path) => team.replicas[0].get(`/api/${path}`);
      const developer = await enrolled(team);
      developer.json('sync', 'share', '--all');
      developer.say('shop', 'told', 'A start.');
      const copy = machineAt(developer.home).clone();
      developer.say('shop', 'told', 'What happened.');
      developer.json('sync');
      copy.record('told', ['A fable.', 'A longer fable.']);
      developer.env.SHADOW_HOME = copy.home;
      developer.json('backup', 'retold.db');
      copy.ledger.close();
      developer.json('restore', 'retold.db', '--yes');
      developer.json('sync');

      expect(
        (await alarms())
          .slice(0, 2)
          .map(({ kind }) => kind)
          .sort(),
      ).toEqual(['conflict', 'restore']);
      for (const path of ['sessions/told', 'sessions/told/bundle']) {
        expect(String((await get(path)).bytes)).toMatch(/^(?!.*fable).*What happened/s);
      }
      expect((await get('sessions/told/verify')).json.ok).toBe(true);
      const [{ session: second }] = (await get('search?query=fable')).json;
      expect(second).toMatch(/^told@\d+-conflicting$/);
      const listed = (await get('sessions')).json.map(({ id }) => id).filter((id) => id.startsWith('told'));
      expect(listed.sort()).toEqual(['told', second]);
      expect((await get(`sessions/${second.replace('-conflicting', '')}`)).json.id).toBe(second);
      for (const route of ['bundle', 'verify', 'proof?seq=2']) {
        expect((await get(`sessions/${second}/${route}`)).json.error).toContain('witnessed first');
      }
      const erased = team.operator.run('erase', 'told', '--database', team.database, '--yes');
      expect(erased.stderr).toContain('give one of told@');
    });

    test('a session that a restore cut short, or lost, is marked when it goes on, and costs what it cost', async () => {
      const get = async (path) => (await team.replicas[0].get(`/api/${path}`)).json;
      const developer = await enrolled(team);
      developer.json('sync', 'share', '--all');
      const [cut, lost] = ['cut', 'gone'].map((id) => ({ ...claudeSession(id), lines: [] }));
      const turn = (session, text) => {
        session.lines.push(session.prompt(text), session.say('Done.'));
        developer.json('import', session.save(developer.folder, session.lines));
      };
      turn(cut, 'Before the backup.');
      developer.json('backup', 'older.db');
      for (const session of [cut, lost]) turn(session, 'Lost by the restore.');
      developer.json('sync');
      const { stderr } = developer.run('restore', 'older.db', '--yes');
      for (const session of [cut, lost]) turn(session, 'Resumed.');
      developer.json('sync');

      const { tokens } = developer.json('cost').total;
      expect([tokens.input, (await get('cost')).total.tokens]).toEqual([50, tokens]);
      const marked = (await get('search?query=resumed')).map(({ session }) => session.replace(/\d+/, 'LOG'));
      expect(marked.sort()).toEqual(['cut@LOG-conflicting', 'gone@LOG-conflicting']);
      expect(stderr).toContain('go on in a new session');
      developer.json('export', 'cut', '-o', 'cut.json');
      expect(developer.json('verify', 'cut.json').trust_level).toBe('TIME_ANCHORED');
    });

    test('a session that is told again in a new log with the same key, which cites no restore, is marked', async () => {
      const [first, second] = [newDeveloper(), newDeveloper()];
      const key = newKey();
      for (const [developer, text] of [
        [first, 'The truth.'],
        [second, 'A story.'],
      ]) {
        developer.env.SHADOW_SIGNING_KEY = key;
        developer.say('shop', 'twice', text);
        developer.enrol(team.replicas[0].url, (await team.token()).token);
      }
      first.say('shop', 'twice', 'More of it.');
      first.json('sync');
      expect((await alarms())[0]).toMatchObject({
        kind: 'conflict',
        times: 1,
        cause: expect.stringContaining('twice'),
      });
      expect((await team.replicas[0].get('/api/sessions/twice/verify')).json).toMatchObject({
        ok: true,
        events: 3,
      });
    });

    test("no machine takes the name of another person's token", async () => {
      const { token } = await team.token({ name: 'bob' });
      const { stdout } = newDeveloper().enrol(team.replicas[0].url, token, '--name', 'alice');
      expect(stdout).toContain('Enrolled as bob/alice.');
    });

    test('a server with another key is sent no event, and leaving stops everything', async () => {
      const developer = await enrolled(team);
      const path = join(developer.home, 'keys/team.json');
      writeFileSync(
        path,
        JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), key: 'ab'.repeat(32) }),
      );
      developer.say('shop', 'pinned', 'Anything.');
      expect(developer.run('sync').stderr).toContain('so no event was sent');
      expect(await query(team, "SELECT FROM streams WHERE name = 'pinned'")).toEqual([]);

      expect(developer.json('sync', 'leave')).toEqual({ changed: true });
      expect(developer.stored()).not.toContain(developer.token);
      expect(developer.run('sync', '--json').stdout).toContain('NOT_ENROLLED');
    });

    test('the guard leaves the choices to a person, and lets an agent push', () => {
      const developer = newDeveloper();
      const statuses = [
        'sync',
        'sync status',
        'sync enrol https://a.example',
        'sync share --all',
        'sync unshare .',
        'sync leave',
      ].map((words) => developer.run('guard', 'check', '--command', `shadow ${words}`).status);
      expect(statuses.map((status) => status !== 0)).toEqual([false, false, true, true, true, true]);
    });
  },
  { count: 1 },
);
