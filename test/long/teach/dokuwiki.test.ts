import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { describeWith } from '../../support/needs.ts';
import { freePort } from '../../support/port.ts';
import { newTeacher } from '../../teach/clinic.ts';
import { hasDokuWiki, startDokuWiki } from '../../teach/dokuwiki.ts';

const PASSWORD = ['wiki', 'made', 'up', '7'].join('-');
const ROWS = Array.from({ length: 50 }, (_, at) => ({
  page: `supplier${at + 1}`,
  text: `Pays in ${at + 10} days, says Zoë`,
  summary: `Import ${at + 1}`,
}));

/** As a person would, in the browser that `teach record` opens. */
async function demonstrate(user, url) {
  const port = await freePort();
  const { child, done } = user.start('record', '--url', url, '--headless', '--port', port);
  await once(child.stderr, 'data');
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { slowMo: 300 });
  const page = browser
    .contexts()
    .flatMap((context) => context.pages())
    .find((tab) => tab.url().startsWith(url));
  const press = async (control) => {
    await Promise.all([page.waitForEvent('load'), control.click()]);
  };
  await page.getByLabel('Username').fill('ann');
  await page.getByLabel('Password').fill(PASSWORD);
  await press(page.getByRole('button', { name: 'Log In' }));
  await page.getByPlaceholder('Search').fill('acme');
  await press(page.getByRole('button', { name: 'Search' }));
  await press(page.getByRole('link', { name: ':acme' }));
  await page.locator('textarea').fill('Delivers on Mondays');
  await page.getByLabel('Edit summary').fill('First visit');
  await press(page.getByRole('button', { name: 'Save' }));
  child.kill('SIGINT');
  expect(await done).toMatchObject({ status: 0 });
}

const isReady = hasDokuWiki && process.env.SHADOW_TEST_BROWSER;

describeWith(isReady, 'sudo apt install chromium dokuwiki php-cli php-xml', 'teaching DokuWiki', () => {
  test('a task behind a login, shown once, does each of 50 rows once although it is killed halfway', async () => {
    const wiki = await startDokuWiki('ann', PASSWORD);
    const user = newTeacher({ SHADOW_SECRET_PASSWORD: PASSWORD });
    await demonstrate(user, wiki.url);
    const named = ['page=acme', 'text=Delivers on Mondays', 'summary=First visit'].flatMap((pair) => [
      '--param',
      pair,
    ]);
    const synthesize = ['synthesize', 'recording.json', '--instruction', 'Add a supplier', ...named];
    expect(await user.teach(...synthesize, '--outcome', 'Delivers on Mondays')).toMatchObject({ status: 0 });
    expect(await user.teach('gate', 'agent.yaml')).toMatchObject({ status: 0, stderr: '' });
    expect(wiki.saves()).toEqual(['acme']);

    user.save(
      'rows.csv',
      `page,text,summary\n${ROWS.map((row) => `${row.page},"${row.text}",${row.summary}\n`).join('')}`,
    );
    const scale = ['scale', 'agent.yaml', '--rows', 'rows.csv', '--timeout', '60'];
    const { child, done } = user.start(...scale);
    onTestFinished(() => child.kill('SIGKILL'));
    // The kill comes as the wiki takes a save, which is the worst moment.
    await expect.poll(() => wiki.saves().length, { interval: 20, timeout: 600_000 }).toBeGreaterThan(25);
    child.kill('SIGKILL');
    await done;
    const { results } = await user.teachJson(...scale, '-o', 'results.csv');

    const [pages, saves] = [wiki.pages(), wiki.saves()];
    const uncertain = results.filter(({ status }) => status === 'uncertain');
    expect(uncertain.length).toBeLessThanOrEqual(4);
    expect(results).toHaveLength(50);
    expect(saves).toEqual([...new Set(saves)]);
    for (const [at, { page, text, summary }] of ROWS.entries()) {
      if (!uncertain.includes(results[at])) expect(results[at]).toMatchObject({ status: 'done' });
      if (results[at].status === 'done' || pages[page])
        expect(pages[page]).toEqual({ text, summaries: [summary] });
    }
    const written = readdirSync(user.folder).filter((name) => /\.(json|yaml|csv)$/.test(name));
    const kept = [user.stored(), ...written.map((name) => readFileSync(join(user.folder, name), 'utf8'))];
    expect(kept.filter((content) => content.includes(PASSWORD))).toEqual([]);
    expect(user.json('verify').ok).toBe(true);
  }, 1_200_000);
});
