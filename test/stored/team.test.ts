// A released team's database, and the home of a machine that synced with it and taught an agent, still open whole.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openShadow } from '../../src/index.ts';
import { loan } from '../credit/support.ts';
import { fillTeach } from '../dashboard/fill-teach.ts';
import { bearer, startServer, whole } from '../http/support.ts';
import { postgresBin } from '../support/postgres.ts';
import { newUser, ROOT } from '../support/shadow.ts';
import { describeTeam } from '../team/support.ts';
import { describeWithBrowser } from '../web/support.ts';
import { pack, samplesOf, unpack } from './archive.ts';
import { SESSION } from './sample.ts';

const QUESTIONS = ['sessions', `sessions/${SESSION}`, 'search?query=cart', 'decisions', 'verify-decisions'];

const askTeam = (replica) =>
  Promise.all(QUESTIONS.map(async (path) => (await replica.get(`/api/${path}`)).json));
const askMachine = (user) => [
  user.json('teach', 'runs'),
  user.json('recall', 'cents', '--all-projects').map(({ id }) => id),
];
const tool = (name, database, ...args) =>
  execFileSync(join(postgresBin, name), ['--no-owner', '--dbname', database, ...args]);

async function makeSample({ replicas: [replica], database, operator, token }) {
  const user = newUser();
  const save = (name, content) => writeFileSync(join(user.folder, name), content);
  const id = await fillTeach(user, 'Booked');
  const shadow = await openShadow({ home: user.home });
  await shadow.teachResolve({ id, submitted: false });
  await shadow.close();
  user.json('import', join(ROOT, 'examples/claude-code'));
  user.env.SHADOW_SYNC_TOKEN = (await token()).token;
  user.json('sync', 'enrol', replica.url, '--name', 'laptop');
  user.json('sync', 'share', '--all');
  const [kept, withdrawn] = ['Keep prices in whole cents', 'Never use cents'].map(
    (text) => user.json('remember', text).id,
  );
  for (const id of [kept, withdrawn]) user.json('memory', 'share', id);
  user.json('memory', 'share', '--project');
  user.json('memory', 'retract', withdrawn);
  user.json('erase', SESSION, '--event', '1', '--yes');
  user.json('sync');
  await replica.post('/api/evidence/events', whole('posted'));
  await replica.post('/api/loan-council', { loan: loan() });
  operator.json('erase', 'posted', '--database', database, '--yes');

  user.json('export', SESSION, '-o', 'by-machine.json');
  save('by-server.json', (await replica.get(`/api/sessions/${SESSION}/bundle`)).bytes);
  save('machine.pem', user.json('keys', 'show').pem);
  save('witness.txt', user.json('sync', 'status').witnessKey);
  save('team.pem', operator.env.SHADOW_SIGNING_KEY);
  save('server.pem', (await replica.get('/api/attestation-info')).json.public_key_pem);
  // A later run must not call an address that is someone else's by then.
  user.json('sync', 'leave');
  const reader = (await token({ roles: ['read'], expires: '3650d' })).token;
  save('answers.json', JSON.stringify({ team: await askTeam(replica), machine: askMachine(user), reader }));
  tool('pg_dump', database, '--format=custom', '--file', join(user.folder, 'team.dump'));
  for (const spare of ['.cache', '.config', '.pki', '.local', '.shadow/cache']) {
    rmSync(join(user.folder, spare), { recursive: true, force: true });
  }
  return user.folder;
}

describeWithBrowser('with an agent that was taught', () => {
  describeTeam(
    'a team',
    (team) => {
      test('makes a sample', async () => {
        const folder = await makeSample(team);
        const { team: answers } = JSON.parse(readFileSync(join(folder, 'answers.json'), 'utf8'));
        expect(answers).toMatchObject([{ length: 2 }, {}, { 0: {} }, {}, { ok: true }]);
        pack(folder, 'team');
      }, 180_000);

      describe.each(samplesOf('team'))('%s', (name) => {
        const user = newUser();
        const read = (file) => readFileSync(join(user.folder, file), 'utf8');
        beforeAll(() => unpack(name, user.folder));

        test('the server verifies its logs, gives the answers that it gave, and knows its tokens', async () => {
          const database = await team.postgres.createDatabase();
          tool('pg_restore', database, join(user.folder, 'team.dump'));
          const operator = newUser();
          Object.assign(operator.env, {
            SHADOW_DATABASE_URL: database,
            SHADOW_SIGNING_KEY: read('team.pem'),
          });
          const replica = await startServer(operator);
          onTestFinished(() => replica.stop());
          const { team: answers, reader } = JSON.parse(read('answers.json'));
          expect((await replica.get('/api/verify')).json.ok).toBe(true);
          expect(await askTeam(replica)).toMatchObject(answers);
          // Format 1 did not hold a restored database's tokens, and its migration must not either.
          if (name !== 'team-1.tar.gz') operator.json('token', 'resume');
          expect((await replica.get('/api/sessions', bearer(reader))).status).toBe(200);
        });

        test("the machine's ledger verifies, and gives the answers that it gave", () => {
          user.json('reindex');
          expect([user.json('verify').ok, askMachine(user)]).toMatchObject([
            true,
            JSON.parse(read('answers.json')).machine,
          ]);
        });

        test('the exports of both verify', () => {
          const verify = (file, key) =>
            user.json('verify', file, '--public-key', key, '--witness-key', 'witness.txt');
          expect(verify('by-machine.json', 'machine.pem')).toMatchObject({
            ok: true,
            trust_level: 'TIME_ANCHORED',
          });
          expect(verify('by-server.json', 'server.pem').ok).toBe(true);
        });
      });
    },
    { count: 1 },
  );
});
