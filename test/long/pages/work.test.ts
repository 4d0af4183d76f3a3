// What a person does with the board, memory and credit decisions. Each is checked with the command afterwards.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { MARKUP } from '../../dashboard/fill.ts';
import { fillWork } from '../../dashboard/fill-work.ts';
import { settled, useDashboard, visit } from '../../dashboard/support.ts';
import { scratch } from '../../support/needs.ts';
import { newUser } from '../../support/shadow.ts';
import { describeWithBrowser } from '../../web/support.ts';

describeWithBrowser('the views of the work', () => {
  const suite = useDashboard();
  const user = newUser();
  let server: Awaited<ReturnType<typeof suite.start>>;
  let work: Awaited<ReturnType<typeof fillWork>>;
  beforeAll(async () => {
    work = await fillWork(user, MARKUP);
    server = await suite.start(user);
  }, 120_000);

  const open = (address) => suite.open(server, address);
  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
  const card = (page, name) =>
    page.locator('.card', { has: page.getByRole('heading', { name, exact: true }) });
  const cells = async (scope, name) =>
    (await scope.getByRole('row', { name }).first().innerText()).split('\t');
  const inRepo = (...args) => JSON.parse(user.runIn(work.repo, ...args, '--json').stdout);
  const recalled = (words) => inRepo('recall', words).map(({ content }) => content);

  describe('track records', () => {
    test('each count is of recorded events, and opens them', async () => {
      const page = await open('accuracy');
      expect(await cells(card(page, 'Said to be done'), 'dev')).toEqual(['dev', '1', '0', '1']);
      await visit(page, 'reputation');
      expect(await cells(card(page, 'On the board'), 'dev')).toEqual(['dev', '2', '1', '0', '1', '0', '0']);
      expect(await cells(card(page, 'Memories written'), 'codex')).toEqual([
        'codex',
        '2',
        '1',
        '1',
        '0',
        '0',
        '0',
      ]);
      await card(page, 'Memories written')
        .getByRole('row', { name: 'codex' })
        .getByRole('button')
        .first()
        .click();
      await page.getByRole('link', { name: /whole cents/ }).waitFor();
    });

    test("memory use counts an agent's recall, and not a person's", async () => {
      const page = await open('ask?q=cents');
      await page.getByText(/confidence, 0\.\d\d/).waitFor();
      expect(await page.locator('.lessons .cited').allInnerTexts()).toEqual(['cart.js unchanged']);
      await visit(page, 'use');
      expect(await page.locator('.figures dd').allInnerTexts()).toEqual(['1', '0', '1', '5 of 6']);
    });
  });

  describe('the board', () => {
    test('rows stand in lanes, and a receipt shows what its proof printed', async () => {
      const page = await open('board');
      const headings = await page.locator('.lanes h3').allInnerTexts();
      expect(headings).toEqual(['Ready · 2', 'In progress · 2', 'Waiting · 1', 'Done · 1']);
      await page.getByRole('link', { name: /totals include tax/ }).click();
      await page.getByText(`12 tests passed ${MARKUP}`).waitFor();
    });

    test('a person answers a gate', async () => {
      const page = await open(`board/${work.entity}/~gat1`);
      await page.getByText('Asked of owner. Work resumes when: the owner has said yes').waitFor();
      await page.getByLabel('Your answer').fill('Yes, at 20% off');
      await page.keyboard.press('Enter');
      await card(page, 'Receipt').getByText('Yes, at 20% off').waitFor();
      expect(readFileSync(join(work.repo, 'PLAN.md'), 'utf8')).toContain('[completed] prices are approved');
    });

    test('a person approves a changed proof, after seeing both', async () => {
      const page = await open(`board/${work.entity}/~car1`);
      await press(page, 'Review the change');
      await page.getByText('node -e 1').waitFor();
      await press(page, 'Approve the new proof');
      await page.getByText('The proof changed after').waitFor({ state: 'detached' });
      expect(user.runIn(work.repo, 'accept', '--row', 'car1', '--by', 'lin').status).toBe(0);
    });
  });

  describe('memories', () => {
    test('a refused quick-save keeps what was typed, and a good one is recalled', async () => {
      const page = await open('memories');
      await page.getByLabel('What should every agent know?').fill('Invoices are numbered by the database');
      await page.getByLabel('Sources').fill('missing.js');
      await press(page, 'Save');
      await page.getByRole('alert').getByText('missing.js').waitFor();
      suite.problems.length = 0;
      await page.getByLabel('Sources').fill('cart.js');
      await press(page, 'Save');
      await page.locator('.lessons').getByText('Invoices are numbered').waitFor();
      expect(inRepo('recall', 'invoices')).toMatchObject([{ agent: 'user', sources: [{ ref: 'cart.js' }] }]);
    });

    test('Health leads from a stale memory to its new version', async () => {
      const page = await open('health');
      await page.getByRole('link', { name: 'Update' }).click();
      await page.getByLabel('What holds now').fill('The tax rate in rates.json is 21%.');
      await press(page, 'Save the new version');
      await card(page, 'What it replaced').waitFor();
      expect(inRepo('recall', 'tax rate')).toMatchObject([
        { content: 'The tax rate in rates.json is 21%.', stale: false },
      ]);
    });

    test('a retracted memory is not recalled', async () => {
      const page = await open(`memories/${work.lessons[4]}`);
      await press(page, 'Retract');
      await press(page, 'Retract it');
      await page.getByText('It was retracted').waitFor();
      expect(recalled('careful')).toEqual([]);
    });

    test('forgetting erases the text, and only once it is confirmed', async () => {
      const page = await open(`memories/${work.lessons[2]}`);
      await press(page, 'Forget');
      await press(page, 'Cancel');
      expect(user.stored()).toContain('nightly settlement');
      await press(page, 'Forget');
      await press(page, 'Erase it for good');
      await page.getByText('It was forgotten').waitFor();
      expect(user.stored()).not.toContain('nightly settlement');
    });

    test('forgetting first names the ledger that it removes, and the backup that keeps the text', async () => {
      const restored = newUser();
      const backup = join(scratch(), 'before.bak');
      const { id } = JSON.parse(restored.run('remember', 'Globex pays its invoices late', '--json').stdout);
      restored.run('backup', backup);
      restored.run('restore', backup, '--yes');
      const page = await suite.open(await suite.start(restored), `memories/${id}?act=forget`);
      const shown = await card(page, 'Forget this memory?').locator('form').innerText();
      expect(shown).toContain(join(restored.home, 'replaced'));
      expect(shown).toContain(backup);
    });

    test('an approved draft is recalled, and a rejected one is not', async () => {
      const page = await open('memories/drafts');
      await press(page.locator('li', { hasText: 'idempotency' }), 'Approve and save');
      await page.getByText('idempotency').waitFor({ state: 'detached' });
      await press(page.locator('li', { hasText: 'flaky' }), 'Reject');
      await press(page, 'Reject for good');
      await page.getByText('No draft is waiting').waitFor();
      expect(recalled('idempotency flaky')).toEqual([`Refunds need an idempotency key ${MARKUP}`]);
    });

    test('a handoff and the briefing hold the claims and the memories', async () => {
      const page = await open('memories/handoff');
      await page.getByLabel('Taking over from').fill('codex');
      await page.getByLabel('Handed to').fill('cursor');
      await press(page, 'Write the briefing');
      expect(await page.locator('.well').innerText()).toMatch(
        /handoff from codex to cursor.*~ref1.*whole cents/s,
      );
      await visit(page, 'health');
      await press(page, 'Show the briefing');
      expect(await page.locator('.well').innerText()).toContain('whole cents');
    });

    test('a bearer token can run none of these', async () => {
      const { token } = user.json('token', 'create', 'robot');
      expect(token).toBeTypeOf('string');
      for (const name of ['answer', 'approve', 'approveDraft', 'forget']) {
        const headers = { Authorization: `Bearer ${token}`, 'Shadow-Session': token };
        expect((await server.post(`run/${name}`, headers)).status).toBe(401);
      }
    });
  });

  describe('the map', () => {
    const picture = (page) => page.locator('canvas').evaluate((canvas) => canvas.toDataURL());

    test('is searched, moved and read by keyboard, and takes in a new memory', async () => {
      const page = await open('map');
      const fitted = await picture(page);
      await page.locator('canvas').press('+');
      await expect.poll(() => picture(page)).not.toBe(fitted);
      await page.locator('canvas').press('0');
      await expect.poll(() => picture(page)).toBe(fitted);

      const drawer = page.getByRole('complementary');
      await page.getByLabel('Search the map').fill('webhooks');
      await drawer.getByText('0 found').waitFor();
      inRepo('remember', 'Webhooks are retried for three days');
      await drawer.getByRole('button', { name: /Webhooks/ }).press('Enter');
      await drawer.getByRole('link', { name: /Open the memory/ }).waitFor();
      await page.keyboard.press('Escape');
      await drawer.getByText('1 found').waitFor();
    });

    test('says when it shows only some of the memories', async () => {
      const page = await open('map?most=2');
      await page.getByText(/This shows the newest 2 of \d+ memories/).waitFor();
      expect(await page.locator('.node .of-memory, .node .of-stale').count()).toBe(2);
    });

    test('a filter takes nodes away, and a click takes the node under it', async () => {
      const page = await open('map?hide=memory,stale,tag');
      await press(page, 'Tool');
      await expect.poll(() => page.locator('.node').allInnerTexts()).toEqual(['billing']);
      await settled(page);
      await expect
        .poll(async () => {
          await page.locator('canvas').click();
          return page.locator('.drawer h2').innerText();
        })
        .toBe('Project: billing');
    });
  });

  test('a decision is found, shown with its reasons, and verified', async () => {
    const page = await open('decisions');
    await press(page, 'Verify the chain');
    await page.getByText('The chain of 3 decisions verifies').waitFor();
    await page.getByLabel("A loan's whole id").fill('L-1002');
    await page.getByRole('link', { name: 'L-1001' }).waitFor({ state: 'detached' });
    await page.getByRole('link', { name: 'L-1002' }).click();
    await page.getByText('The signature verifies, and the same loan').waitFor();
    const [{ codes }] = user
      .json('credit', 'decisions')
      .decisions.filter(({ loanId }) => loanId === 'L-1002');
    expect(await card(page, 'Verdict').innerText()).toContain(`${codes[0]}: `);
  });
});
