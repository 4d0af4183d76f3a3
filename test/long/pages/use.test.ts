// What a person does on the page.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { seriousFindings, settled, useDashboard, visit } from '../../dashboard/support.ts';
import { claudeSession } from '../../support/claude-lines.ts';
import { newUser, ROOT } from '../../support/shadow.ts';
import { describeWithBrowser } from '../../web/support.ts';

const SESSION = 'sessions/65993257';

const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

function withExample() {
  const user = newUser();
  user.json('import', join(ROOT, 'examples/claude-code'));
  return user;
}

describeWithBrowser('the dashboard', () => {
  const suite = useDashboard();
  let server: Awaited<ReturnType<typeof suite.start>>;
  beforeAll(async () => {
    server = await suite.start(withExample());
  });

  test('a link leaves the address, outlasts a reload, and does not work twice', async () => {
    const link = server.newLink();
    const page = await suite.open(server, '', { link });
    expect(page.url()).toBe(`${server.url}/#/`);
    await page.reload();
    await shows(page, 'h1', 'Home');
    const second = await suite.open(server, '', { link });
    await shows(second, '[role=alert]', 'This link has been used');
    expect(await seriousFindings(second)).toEqual([]);
    expect(suite.problems.splice(0)).toEqual([expect.stringContaining('401')]);
  });

  test('after a restart, one new link brings an open tab back to where it was', async () => {
    const before = await suite.start(withExample());
    const page = await suite.open(before, 'activity');
    await before.stop();
    await shows(page, '.connection', 'Offline');
    before.user.json('remember', 'Written while it was down.');
    const after = await suite.start(before.user, ['--port', new URL(before.url).port]);
    await shows(page, 'h1', 'Sign in');
    await (await page.context().newPage()).goto(after.link);
    await shows(page, '.entry', 'Written while it was down.');
    expect(suite.problems.splice(0).filter((text) => !text.includes('Failed to load resource'))).toEqual([]);
  });

  test('an address that leads nowhere says why', async () => {
    const page = await suite.open(server, 'nowhere');
    await shows(page, 'h1', 'No such page');
    await visit(page, 'sessions/absent%');
    await shows(page, '[role=alert]', 'begins with "absent%"');
    await visit(page, 'activity/9999');
    await shows(page, '[role=alert]', 'no event 9999');
    await visit(page, `${SESSION}?step=9999&show=nothing`);
    await shows(page, '.position', 'Step 26 of 26');
    expect(suite.problems.splice(0).filter((text) => !text.includes('404'))).toEqual([]);
  });

  test('a replay jumps, steps, scrubs and plays, with the file as it stood', async () => {
    const page = await suite.open(server, SESSION);
    await press(page, 'First failure');
    await shows(page, '.step[aria-current]', 'expected 2164, got 2163');
    expect(await page.locator('.step .aside').first().innerText()).toMatch(/^claude\S+ used [\d,]+ tokens$/);
    await shows(page, '.source', 'Math.floor');
    for (let i = 0; i < 2; i++) await page.keyboard.press('ArrowRight');
    await shows(page, '.source .added', 'Math.round');
    await page.waitForURL(/step=9/);
    await page.reload();
    await shows(page, '.step[aria-current]', 'Tool: Edit');
    await page.getByRole('slider').fill('24');
    await press(page, 'Play');
    await shows(page, '.position', 'Step 26 of 26');
    await shows(page, '.source', '# Changelog');
    await page.getByLabel('Search this session').fill('toFixed');
    await shows(page, '.position', 'Step 1 of 1');
  });

  test('a search leads to the step that it found', async () => {
    const page = await suite.open(server, 'sessions');
    await page.getByRole('searchbox').fill('changelog staging');
    await page.getByRole('link', { name: /Add the fix/ }).click();
    await shows(page, '.step[aria-current]', 'Add the fix to a changelog');
  });

  test('an export verifies, opens from disk, and once changed has that event marked', async () => {
    const page = await suite.open(server, SESSION);
    await press(page, 'Verify');
    await shows(page, '.notice.green', 'Verified');
    await page.getByText('Export', { exact: true }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      press(page, 'Signed bundle (.json)'),
    ]);
    const [saved, changed, foreign] = ['saved', 'changed', 'foreign'].map((name) =>
      join(server.user.folder, `${name}.json`),
    );
    await download.saveAs(saved);
    expect(server.user.json('verify', saved).ok).toBe(true);
    writeFileSync(changed, readFileSync(saved, 'utf8').replace('Add the fix', 'Hid the fix'));
    withExample().json('export', '65993257', '-o', foreign);

    await page.goto(`${server.url}/#/sessions?open=bundle`);
    const choose = (path) => page.getByLabel('Choose a record').setInputFiles(path);
    await choose(saved);
    await shows(page, '[data-verdict=verified]', 'Verified');
    await choose(foreign);
    await shows(page, '[data-verdict=unknown-signer]', 'not a pass');
    await choose(changed);
    await shows(page, '.step[aria-current][data-mark=red]', 'Hid the fix');
    await settled(page);
    expect(await seriousFindings(page)).toEqual([]);
    if (process.env.SHADOW_TEST_SCREENSHOTS)
      await page.screenshot({
        path: join(process.env.SHADOW_TEST_SCREENSHOTS, 'tampered.png'),
        fullPage: true,
      });
  });

  test("the feed shows another process's write, holds while paused, and catches up after a disconnect", async () => {
    const page = await suite.open(server, 'activity');
    const say = (text) => server.user.hook(claudeSession().hook('UserPromptSubmit', { prompt: text }));
    say('first words');
    await shows(page, '.entry', 'first words');
    await press(page, 'Pause');
    say('while paused');
    await shows(page, '.card', '2 newer events');
    expect(await page.getByText('while paused').count()).toBe(0);
    await press(page, 'Resume');
    await shows(page, '.entry', 'while paused');

    await page.context().setOffline(true);
    say('while away');
    await shows(page, '.connection', 'Offline');
    say('still away');
    await page.context().setOffline(false);
    await shows(page, '.entry', 'still away');
    await shows(page, '.entry', 'while away');
    await shows(page, '.connection', 'Live');
    expect(suite.problems.splice(0).filter((text) => !text.includes('ERR_INTERNET_DISCONNECTED'))).toEqual(
      [],
    );
  });

  test('Home says what was verified, what came later, and when the ledger was changed', async () => {
    const own = await suite.start(withExample());
    const page = await suite.open(own);
    await shows(page, '.standing.green', '35 events checked');
    own.user.hook(claudeSession().bash('call', 'git reset --hard'));
    await shows(page, '.standing', '2 newer events not yet checked');
    await shows(page, '.entry', /Guard flag.*git reset --hard/);
    own.user.tamper("UPDATE payloads SET text = replace(text, 'Customers', 'Customerz')");
    await press(page, 'Verify now');
    await shows(page, '.standing.red', 'does not verify');
    await page.getByRole('link', { name: 'See the event' }).click();
    await press(page, 'Verify');
    await shows(page, '.step[data-mark=red]', 'Customerz');
  });

  test('Settings pauses recording, revokes a token, runs the checks and keeps a theme', async () => {
    server.user.json('token', 'create', 'ci');
    const page = await suite.open(server, 'settings');
    await press(page, 'Pause recording');
    await shows(page, '.badge', 'Paused');
    expect(server.user.json('resume').changed).toBe(true);
    page.once('dialog', (dialog) => dialog.accept());
    await press(page, 'Revoke');
    await shows(page, '.badge', 'Revoked');
    await press(page, 'Run the checks');
    await shows(page, '.rows li', 'none is attached');
    await page.getByLabel('Theme').selectOption('Dark');
    await page.reload();
    await settled(page);
    expect(await page.evaluate(() => getComputedStyle(document.body).colorScheme)).toBe('dark');
  });
});
