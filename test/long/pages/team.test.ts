// The dashboard over a team of several machines, in real Chromium.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Context } from '../../../src/operations/context.ts';
import { bindOperations } from '../../../src/operations/index.ts';
import { viewsFor } from '../../../web/dashboard/views.ts';
import { loan } from '../../credit/support.ts';
import { MARKUP } from '../../dashboard/fill.ts';
import { expectDrawn, settled, useDashboard, visit } from '../../dashboard/support.ts';
import { MASTER } from '../../http/support.ts';
import { claudeSession } from '../../support/claude-lines.ts';
import { scratch } from '../../support/needs.ts';
import { newUser, ROOT } from '../../support/shadow.ts';
import { describeTeam, query } from '../../team/support.ts';
import { describeWithBrowser } from '../../web/support.ts';

const DESK = { width: 1280, height: 800 };
const BANK = '/home/dev/bank';
const PATHS = viewsFor(true).map(({ path }) => path);

async function at(home, work) {
  const context = new Context({ home });
  return work(bindOperations(context)).finally(() => context.close());
}

function transcript(id, cwd, prompt, minutesAgo = 1) {
  const session = claudeSession(id, { cwd, start: Date.now() - minutesAgo * 60_000 });
  return session.save(scratch(), [
    session.prompt(prompt),
    session.call('a', 'Write', { file_path: `${cwd}/notes.md`, content: prompt }),
    session.result('a', 'written'),
    session.call('b', 'Bash', { command: 'npm test' }),
    session.result('b', '1 test failed', true),
  ]);
}

describeWithBrowser('the dashboard', () =>
  describeTeam('over a team', (team) => {
    const suite = useDashboard();
    const homes = {};
    let shop: string;

    const open = (token, address = '', options = {}) => {
      const { url } = team.replicas[0];
      return suite.open({ url }, address, { link: url, token, viewport: DESK, ...options });
    };
    const reader = (terms = {}) => team.token({ name: 'auditor', roles: ['read'], ...terms });
    const text = (page) => page.locator('main').innerText();
    const post = (replica, path, headers, input = {}) =>
      team.replicas[replica].post(`/dashboard/${path}`, input, { authorization: undefined, ...headers });
    const sessionOf = async (token) => ({
      'Shadow-Session': (await post(0, 'sign-in', { 'Shadow-Code': token })).json.session,
    });

    async function enrol(name, paths, all = true) {
      const { token } = await team.token({ name });
      homes[name] = scratch();
      await at(homes[name], async (shadow) => {
        await shadow.import({ paths });
        await shadow.syncEnrol({ url: team.replicas[1].url, token });
        if (all) await shadow.syncShare({ all });
        await shadow.sync();
      });
    }

    beforeAll(async () => {
      await enrol('ana-laptop', [
        join(ROOT, 'examples/claude-code'),
        transcript('twin', '/home/dev/shop', 'Add a coupon field'),
      ]);
      await enrol(`ben ${MARKUP}`, [
        transcript('twin', '/home/dev/shop', `Show ${MARKUP} ${'long'.repeat(80)}`, 40),
      ]);
      await enrol(
        'ci-runner',
        [transcript('nightly', '/home/dev/shop', 'Run the nightly build', 300)],
        false,
      );
      await enrol('cho-desktop', [transcript('vault', BANK, 'Rotate the vault password', 3)]);
      const copy = scratch();
      cpSync(homes['cho-desktop'], copy, { recursive: true });
      for (const [home, id] of [
        [homes['cho-desktop'], 'audit'],
        [copy, 'cover'],
      ]) {
        const paths = [transcript(id, BANK, `Write the ${id} report`, 90)];
        await at(home, (shadow) => shadow.import({ paths }).then(() => shadow.sync().catch(() => 'a fork')));
      }
      for (const [loan_id, credit_score] of [
        ['L-1', 760],
        ['L-2', 540],
      ])
        await team.replicas[0].post('/api/loan-council', { loan: loan({ loan_id, credit_score }) });
      shop = await at(homes['ci-runner'], async (shadow) => (await shadow.sessions())[0].projectId);
    }, 120_000);

    test.each([
      ['team', { colorScheme: 'light' }],
      ['team-phone', { colorScheme: 'dark', viewport: { width: 375, height: 720 } }],
    ])(
      '%s: every view is drawn, keeps recorded text as text and has no serious axe finding',
      async (name, options) => {
        const deeper = [
          'sessions/65993257?step=10',
          'sessions/nightly',
          'sessions/twin@2',
          'sessions?q=vault',
          'activity/1002',
          'decisions/L-2',
        ];
        await expectDrawn(await open(MASTER, '', options), [...PATHS, ...deeper], name);
      },
      240_000,
    );

    test('a token whose projects have nothing sees every view empty', async () => {
      const page = await open((await reader({ projects: ['none'] })).token);
      expect(await page.locator('nav a:visible').allInnerTexts()).toEqual(
        viewsFor(true).map(({ title }) => title),
      );
      await expectDrawn(page, PATHS, 'team-empty');
    }, 120_000);

    test('sessions name their machines, and one is replayed, verified and exported', async () => {
      const page = await open((await reader()).token, 'machines');
      expect(await text(page)).toMatch(/Fork cho-desktop/);
      await page.getByRole('link', { name: 'ana-laptop' }).click();
      await page.getByRole('link', { name: 'Add a coupon field' }).click();
      await page.getByRole('button', { name: 'Verify' }).click();
      expect(await page.locator('.notice.green').innerText()).toMatch(
        /as ana-laptop signed them .* cosigned/,
      );

      const folder = scratch();
      writeFileSync(join(folder, 'team.pem'), team.operator.json('keys', 'show').pem);
      for (const form of ['Signed bundle (.json)', 'Report for people (.html)']) {
        await page.locator('.export summary').click();
        const [download] = await Promise.all([
          page.waitForEvent('download'),
          page.getByRole('button', { name: form }).click(),
        ]);
        const path = join(folder, download.suggestedFilename());
        await download.saveAs(path);
        expect(readFileSync(path, 'utf8')).toContain('Add a coupon field');
        expect(newUser().json('verify', path, '--public-key', join(folder, 'team.pem'))).toMatchObject({
          ok: true,
        });
      }
    }, 120_000);

    test('the chain of decisions is verified', async () => {
      const page = await open((await reader()).token, 'decisions');
      await page.getByRole('button', { name: 'Verify the chain' }).click();
      expect(await page.locator('.notice.green').innerText()).toContain('2 decisions verifies');
    });

    test("one project's token is shown nothing of another's", async () => {
      const [whole, scoped] = [
        await sessionOf(MASTER),
        await sessionOf((await reader({ projects: [shop] })).token),
      ];
      const { entries } = (await post(0, 'run/activity', whole, { text: 'vault' })).json;
      const questions = {
        activity: { limit: 500 },
        event: { leaf: entries[0].place },
        sessionPage: {},
        origins: {},
        machines: {},
        cost: { by: ['project'] },
        search: { query: 'password' },
        replay: { id: 'vau' },
        replayPage: { id: 'vau', place: 0 },
        replayScene: { id: 'vau', step: 9 },
        verifySession: { id: 'vau' },
      };
      const asked = [
        ...Object.entries(questions).map(([name, input]) => [`run/${name}`, input]),
        ['export', { id: 'vau' }],
      ];
      for (const [path, input] of asked) {
        const tells = async (headers) =>
          /vault|bank|cho-desktop/.test((await post(1, path, headers, input)).bytes);
        expect([path, await tells(whole), await tells(scoped)]).toEqual([path, true, false]);
      }
      const events = async (headers) =>
        (await post(1, 'run/pulse', headers)).json.perMinute.reduce((sum, n) => sum + n);
      expect(await events(scoped)).toBeLessThan(await events(whole));
    });

    test('a session works on every replica, does only what its token may, and ends with it', async () => {
      const [writer, brief] = [await team.token({}), await reader()];
      const expiring = await sessionOf(brief.token);
      const signIn = async (code) => (await post(0, 'sign-in', { 'Shadow-Code': code })).status;
      expect([await signIn(writer.token), await signIn('wrong'), await signIn('%')]).toEqual([403, 401, 401]);

      const session = await sessionOf((await reader()).token);
      const status = async (path, headers = session) => (await post(1, path, headers)).status;
      const paths = [
        'run/machines',
        'run/listTeamTokens',
        'run/createTeamToken',
        'run/remember',
        'run/erase',
      ];
      expect(await Promise.all(paths.map((path) => status(path)))).toEqual([200, 403, 403, 404, 404]);
      const asBearer = { authorization: `Bearer ${session['Shadow-Session']}` };
      expect((await team.replicas[0].get('/api/token', asBearer)).status).toBe(401);
      await post(0, 'sign-out', session);
      expect([await status('about'), await status('about', {})]).toEqual([401, 401]);
      expect(await status('about', expiring)).toBe(200);
      await query(team, 'UPDATE tokens SET expires_at = now() WHERE id = $1', brief.id);
      await expect.poll(() => status('about', expiring)).toBe(401);
    });

    test('an admin makes a token, its holder sees a sync arrive, and revoking it signs the holder out', async () => {
      const admin = await open(MASTER, 'access');
      await admin.getByLabel('Name').fill('visitor');
      await admin.getByLabel('Roles').fill('read');
      await admin.getByRole('button', { name: 'Make the token' }).click();
      const token = await admin.locator('.command code').innerText();
      const page = await open(token, 'sessions');
      expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(token);

      const paths = [transcript('late', '/home/dev/shop', 'Ship the release')];
      await at(homes['ana-laptop'], (shadow) => shadow.import({ paths }).then(() => shadow.sync()));
      await page.getByRole('link', { name: 'Ship the release' }).waitFor();
      await visit(page, 'activity?q=release');
      await page.getByRole('link', { name: 'Ship the release' }).click();
      await page.getByRole('heading', { name: 'Ship the release' }).waitFor();

      admin.on('dialog', (dialog) => dialog.accept());
      await admin.locator('li', { hasText: 'visitor' }).getByRole('button', { name: 'Revoke' }).click();
      await page.getByRole('heading', { name: 'Sign in to Shadow' }).waitFor();
      await page.getByLabel('Token').fill(token);
      await page.getByRole('button', { name: 'Sign in' }).click();
      expect(await page.getByRole('alert').innerText()).toContain('revoked');
      await settled(page);
      const folder = process.env.SHADOW_TEST_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, 'team-sign-in.png') });
      suite.problems.length = 0;
    }, 120_000);
  }),
);
