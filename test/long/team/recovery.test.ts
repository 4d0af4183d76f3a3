import { execFileSync } from 'node:child_process';
import { chownSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { loan } from '../../credit/support.ts';
import { bearer, whole } from '../../http/support.ts';
import { postgresBin } from '../../support/postgres.ts';
import { newUser, ROOT } from '../../support/shadow.ts';
import { newDeveloper } from '../../sync/support.ts';
import { describeTeam, query } from '../../team/support.ts';

describeTeam("a team's database that goes away, or back in time", (team) => {
  const decide = (replica, key, headers?) =>
    replica.post(
      '/api/loan-council',
      { loan: loan({ loan_id: key }) },
      { ...headers, 'idempotency-key': key },
    );
  const ownOrigin = async () =>
    (await query(team, "SELECT origin FROM logs WHERE name = 'server'"))[0].origin;
  const statusOf = async ({ headers }) => (await team.replicas[0].get('/api/token', headers)).status;
  async function revokeInSight({ id }) {
    await team.replicas[0].post('/api/tokens/revoke', { id });
    for (const replica of team.replicas)
      await expect.poll(replica.stderr).toContain(`"token":"${id}","msg":"revoked"`);
  }

  test('while it is down, replicas live and answer 503; after it, retries give each decision once', async () => {
    const { replicas, postgres } = team;
    const { headers } = await team.token();
    await decide(replicas[0], 'before');
    const origin = await ownOrigin();
    const keys = Array.from({ length: 100 }, (_, i) => `L-${i}`);
    const cut = keys.map((key, i) => decide(replicas[i % 2], key, headers));
    await Promise.race(cut);
    await postgres.stop('immediate');
    for (const replica of replicas) {
      const answers = [
        replica.get('/api/ready'),
        replica.get('/api/sessions'),
        decide(replica, 'down', headers),
      ];
      for (const answer of [...answers, replica.post('/v1/traces', {}, headers)]) {
        expect(await answer).toMatchObject({ status: 503, headers: { 'retry-after': '1' } });
      }
      expect((await replica.get('/api/health')).status).toBe(200);
      expect((await replica.get('/metrics')).bytes.toString()).toContain('shadow_database_up 0');
    }
    const firsts = await Promise.all(cut);

    await postgres.start();
    const retries = await Promise.all(keys.map((key, i) => decide(replicas[1 - (i % 2)], key, headers)));
    for (const [i, { status, json }] of firsts.entries()) {
      expect([200, 503]).toContain(status);
      expect(retries[i]).toMatchObject({ status: 200, ...(status === 200 && { json }) });
    }
    expect((await replicas[0].get('/api/verify-decisions')).json.chains).toMatchObject([
      { ok: true, decisions: 101 },
    ]);
    expect(await ownOrigin()).toBe(origin);
  });

  test('while it hangs, every kind of request soon gets 503', async () => {
    const [replica] = team.replicas;
    const { headers } = await team.token();
    const checkpoint = `old 0\n\nlog\n1\n${Buffer.alloc(32).toString('base64')}\n\n— log AAAAAAAA\n`;
    const backends = await query(team, "SELECT pid FROM pg_stat_activity WHERE application_name = 'shadow'");
    const signal = (name) => {
      for (const { pid } of [{ pid: team.postgres.pid() }, ...backends]) process.kill(pid, name);
    };
    signal('SIGSTOP');
    onTestFinished(() => signal('SIGCONT'));
    const answers = await Promise.all([
      replica.get('/api/sessions'),
      replica.get('/api/sessions', headers),
      replica.post('/dashboard/about', {}),
      replica.post('/api/witness/add-checkpoint', checkpoint),
    ]);
    expect(answers.map(({ status, json }) => `${status} ${json.error}`)).toEqual(
      Array(4).fill('503 the database did not answer in 5 seconds'),
    );
  });

  test('after a restore, no revoked token works, machines send again what it lost, and its log has a new origin', async () => {
    const [replica] = team.replicas;
    const dump = join(team.operator.folder, 'team.dump');
    const tool = (name, ...args) =>
      execFileSync(join(postgresBin, name), ['--dbname', team.database, ...args]);
    const machine = newUser();
    machine.env.SHADOW_SYNC_TOKEN = (await team.token()).token;
    machine.json('remember', 'Keep prices in whole cents');
    machine.json('sync', 'enrol', replica.url);
    const kept = await replica.post('/api/evidence/events', whole('kept'));
    const late = newDeveloper();
    late.say('shop', 'late', 'A late egret.');
    late.enrol(replica.url, (await team.token()).token);
    const [seen, unseen] = [await team.token(), await team.token()];
    tool('pg_dump', '--format=custom', '--file', dump);

    late.json('sync', 'share', '--all');
    machine.json('import', join(ROOT, 'examples/claude-code'));
    machine.json('sync');
    await replica.post('/api/evidence/events', whole('lost'));
    const [origin, [{ head }]] = [
      await ownOrigin(),
      (await replica.get('/api/verify-decisions')).json.chains,
    ];
    await decide(replica, 'lost');
    const [{ head: lostHead }] = (await replica.get('/api/verify-decisions')).json.chains;
    await revokeInSight(seen);
    team.operator.json('token', 'revoke', unseen.id);
    tool('pg_restore', '--clean', '--single-transaction', dump);

    await expect.poll(() => statusOf(seen)).toBe(401);
    expect(await statusOf(unseen)).not.toBe(200);
    expect((await replica.get('/api/token', bearer(machine.env.SHADOW_SYNC_TOKEN))).json.code).toBe(
      'TOKEN_HELD',
    );
    expect(await statusOf(await team.token())).toBe(200);
    expect(team.operator.run('token', 'list').stdout).toContain('held');
    team.operator.json('token', 'revoke', unseen.id);
    team.operator.json('token', 'resume');
    expect([await statusOf(seen), await statusOf(unseen)]).toEqual([401, 401]);

    expect(late.json('sync')).toMatchObject({ events: 0, payloads: 2 });
    expect(machine.run('sync')).toMatchObject({ status: 0, stderr: expect.stringContaining('!') });
    expect((await decide(replica, 'after')).json.attestation.previous_hash).toBe(head);
    expect((await replica.post('/api/evidence/events', whole('kept'))).json).toEqual(kept.json);
    expect(await ownOrigin()).not.toBe(origin);
    const [cited] = await query(team, "SELECT extensions FROM events WHERE type = 'restore.begin'");
    expect(JSON.parse(cited.extensions).from.origin).toBe(origin);

    const ids = (await replica.get('/api/sessions')).json.map(({ id }) => id);
    expect(ids.sort()).toEqual(['kept', 'late', ...machine.json('sessions').map(({ id }) => id)].sort());
    expect((await replica.get(`/api/verify-decisions?head=${lostHead}`)).json.ok).toBe(false);
    expect((await replica.get('/api/verify')).json.ok).toBe(true);
    expect((await replica.get('/api/witness/alarms')).json).toEqual([]);
  });

  test('a revocation is repeated even if a restore leaves the tokens empty for a while', async () => {
    const token = await team.token();
    await revokeInSight(token);
    const [{ row }] = await query(
      team,
      'DELETE FROM tokens WHERE id = $1 RETURNING to_json(tokens) AS row',
      token.id,
    );
    // Each replica looks once a second.
    await sleep(1500);
    await query(team, 'INSERT INTO tokens SELECT * FROM json_populate_record(NULL::tokens, $1)', {
      ...row,
      revoked_at: null,
    });
    await expect.poll(() => statusOf(token)).toBe(401);
  });

  test('a standby is not ready and takes no write, and once promoted it has a new origin and the same tokens', async () => {
    const {
      replicas: [replica],
      postgres,
    } = team;
    const origin = await ownOrigin();
    const [kept, revoked] = [await team.token(), await team.token()];
    await revokeInSight(revoked);
    // As on a standby that had not caught up.
    await query(team, 'UPDATE tokens SET revoked_at = NULL WHERE id = $1', revoked.id);
    await postgres.stop();
    writeFileSync(join(postgres.data, 'standby.signal'), '');
    chownSync(
      join(postgres.data, 'standby.signal'),
      statSync(postgres.data).uid,
      statSync(postgres.data).gid,
    );
    await postgres.start();
    expect([(await replica.get('/api/ready')).status, (await decide(replica, 'promoted')).status]).toEqual([
      503, 503,
    ]);

    await query(team, 'SELECT pg_promote()');
    await expect.poll(async () => (await decide(replica, 'promoted')).status).toBe(200);
    await expect.poll(() => statusOf(kept)).toBe(200);
    expect(await statusOf(revoked)).toBe(401);
    const next = await ownOrigin();
    expect(next).not.toBe(origin);
    await query(team, 'CHECKPOINT');
    await decide(replica, 'later');
    expect([await ownOrigin(), (await replica.get('/api/ready')).status]).toEqual([next, 200]);
  });
});
