// The built commands, with the demonstration given from outside through the browser's debugging port.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSite } from '../../teach/classroom.ts';
import { newTeacher, openClinic, PASSWORD } from '../../teach/clinic.ts';
import { startRecording } from '../../teach/demonstrator.ts';
import { describeWithBrowser } from '../../web/support.ts';

const filesOf = (user) =>
  readdirSync(user.folder)
    .filter((name) => /\.(json|yaml)$/.test(name))
    .map((name) => readFileSync(join(user.folder, name), 'utf8'))
    .join() + user.stored();

describeWithBrowser('teach record', () => {
  test('a task behind a login is shown once, gated without a request, and run with other values', async () => {
    const [clinic, user] = [await openClinic(), newTeacher({ SHADOW_SECRET_PASSWORD: PASSWORD })];
    onTestFinished(clinic.close);
    const { page, child, done } = await startRecording(user, clinic.url);
    await page.getByLabel('Password').fill(PASSWORD);
    await page.getByText('Sign in').click();
    await page.getByLabel('Pet').fill('Rex');
    await page.getByRole('button', { name: 'Book' }).click();
    await page.getByText('Booked').waitFor();
    child.kill('SIGINT');
    expect(JSON.parse((await done).stdout)).toMatchObject({ secrets: ['SHADOW_SECRET_PASSWORD'] });

    const { agent } = await user.teachJson('synthesize', 'recording.json', '-i', 'Book {pet}');
    expect(agent.invariants.outcome).toBe('Booked for {pet}');
    const { requests } = clinic;
    expect(await user.teachJson('gate', 'agent.yaml')).toMatchObject({ ok: true });
    expect(clinic.requests).toBe(requests);
    expect(await user.teachJson('run', 'agent.yaml', '--set', 'pet=Bella')).toMatchObject({ ok: true });
    expect(clinic.pets()).toEqual(['Bella', 'Rex']);
    expect(filesOf(user)).not.toContain('made-up');
    expect(user.stored()).toContain('data.shadow.user.click');
    expect(user.json('verify')).toMatchObject({ ok: true });
  });

  test.each([
    ['Done', ({ page }) => page.mouse.click(1230, 690)],
    ['closing the tab', ({ page }) => page.close()],
    [
      'closing the browser',
      async ({ browser }) => (await browser.newBrowserCDPSession()).send('Browser.close'),
    ],
    ['SIGTERM', ({ child }) => child.kill('SIGTERM')],
  ])(
    '%s saves the recording',
    async (_, end) => {
      const [site, user] = [await openSite('<button>Go</button>'), newTeacher()];
      const recording = await startRecording(user, site.url);
      await recording.page.click('button');
      // The browser may be gone before it answers.
      await Promise.allSettled([end(recording)]);
      expect(JSON.parse((await recording.done).stdout).steps).toEqual([
        `go to ${site.url}`,
        'click button "Go"',
      ]);
    },
    45_000,
  );
});

describeWithBrowser('teach import', () => {
  test('replays a flow once, and records names for its selectors and none of its secrets or code', async () => {
    const site = await openSite({
      '/': `<label>Word <input id=f2 type=password></label><pet-picker><template shadowrootmode=open><input aria-label=Pet></template></pet-picker>
        <label>Kind <select id=kind><option value=1>Check<option value=2>Shot</select></label><iframe title=Slots src=/slots></iframe>
        <button onclick="did(kind.value); document.body.append(Object.assign(document.createElement('p'), { textContent: 'All booked' }))">Confirm</button>`,
      '/slots':
        '<table><tr><td>Monday<td><button>Pick</button><tr><td>Friday<td><button>Pick</button></table>',
    });
    const user = newTeacher();
    const steps = [
      { type: 'navigate', url: 'https://clinic.example/' },
      { type: 'change', selectors: [['xpath///*[@id="f2"]']], value: PASSWORD },
      { type: 'change', selectors: [['pet-picker', 'input']], value: 'Rex' },
      { type: 'change', selectors: ['aria/Kind', '#kind'], value: '2' },
      { type: 'waitForExpression', expression: 'did("code")' },
      { type: 'click', frame: [0], selectors: [['xpath//html/body/table/tbody/tr[2]/td[2]/button']] },
      { type: 'click', selectors: [['aria/Confirm[role="button"]']] },
      { type: 'waitForElement', selectors: [['text/All booked']] },
    ];
    user.save('flow.txt', JSON.stringify({ title: 'Book', steps }));
    expect(await user.teachJson('import', 'flow.txt', '--url', site.url)).toMatchObject({
      outcome: 'All booked',
      steps: [
        `go to ${site.url}`,
        'type in textbox "Word"',
        'type in textbox "Pet"',
        'select in combobox "Kind"',
        'click button "Pick" in row "Friday" in frame "Slots"',
        'click button "Confirm"',
      ],
    });
    expect(site.done).toEqual(['2']);
    expect(filesOf(user)).not.toContain('made-up');
  });

  test('names a step that fails, and ends', async () => {
    const [site, user] = [await openSite('Empty'), newTeacher()];
    const steps = [
      { type: 'navigate', url: site.url },
      { type: 'click', selectors: ['#missing'], timeout: 300 },
    ];
    user.save('flow.json', JSON.stringify({ title: 'Miss', steps }));
    expect(await user.teach('import', 'flow.json')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/step 2 .*#missing/),
    });
    expect(existsSync(join(user.folder, 'recording.json'))).toBe(false);
  });
});
