import { expect, test } from 'vitest';
import { bundleOf, newKey, SESSION } from '../../web/bundles.ts';
import { describeWithBrowser, usePage } from '../../web/support.ts';

const key = newKey();
const positions = (page) =>
  page.locator('.step').evaluateAll((rows) => rows.map((row) => Number(row.dataset.position)));
const stepText = (page, position) => page.locator(`.step[data-position="${position}"]`).innerText();

describeWithBrowser('the session in verify.html', () => {
  const suite = usePage();
  const show = (rows, options) => suite.check(bundleOf(rows, key), key.pem, options);

  test('reads in time order, each call with its outcome, under a summary', async () => {
    const { page, text } = await show(SESSION);
    expect(await positions(page)).toEqual([0, 1, 5, 2, 3, 6, 7, 9, 11, 13, 14, 15]);
    expect(await stepText(page, 2)).toMatch(/Bash.*Failed.*npm test.*Exit code 1/s);
    expect(await stepText(page, 11)).toMatch(/Denied.*Guard: secret_file, high.*Not applied/s);
    expect(await stepText(page, 14)).toContain('No result recorded');
    expect(await page.locator('.removed .recorded').allInnerTexts()).toEqual(['  return Math.floor(sum);']);

    const figures = (await page.locator('.figures').innerText()).replace(/\s+/g, ' ');
    expect(figures).toBe(
      'Prompts 1 Tool calls 5 Files changed 1 Failures 1 Denied 1 Guard flags 1 Subagents 1',
    );
    expect(text).toMatch(/claude-code 2\.1\.0.*\/srv\/billing.*09:14:00 UTC, for 30 s.*1,500 in, 65 out/s);
  });

  test('leads a structured result with its words, and unfolds the rest on request', async () => {
    const log = Array.from({ length: 40 }, (_, i) => `line ${i}`).join('\n');
    const { page } = await show([
      ['tool_result', 'tool', { output: { exitCode: 0, run: [{ stdout: log }] } }],
    ]);
    expect(await stepText(page, 0)).toMatch(/run\.0\.stdout\s+line 0\nline 1\n/);
    expect(await stepText(page, 0)).not.toMatch(/line 39|exitCode/);
    for (const name of ['more characters', '1 more field']) await page.getByRole('button', { name }).click();
    expect(await stepText(page, 0)).toMatch(/line 39\s+exitCode/);
  });

  test('can be filtered and searched, and shows a raw event on request', async () => {
    const { page } = await show(SESSION);
    await page.getByLabel('Search the session').fill('math.ROUND(');
    await expect.poll(() => positions(page)).toEqual([9]);
    await page.getByLabel('Search the session').fill('');
    await page.getByLabel('Show', { exact: true }).selectOption('Failures and denials');
    await expect.poll(() => positions(page)).toEqual([2, 11]);

    expect(await stepText(page, 2)).not.toContain('prev_hash');
    await page.getByRole('button', { name: 'events 2, 4' }).click();
    expect(await stepText(page, 2)).toMatch(/"seq": 2.*prev_hash.*"seq": 4/s);
  });

  test('is drawn a page at a time, finds a failure on any page, and prints whole', async () => {
    const rows = Array.from({ length: 700 }, (_, i) => [
      i === 450 ? 'error' : 'prompt',
      'user',
      { text: `n${i}` },
    ]);
    const { page, text } = await show(rows);
    expect(text).toContain('Steps 1 to 200 of 701');
    await page.getByRole('button', { name: 'Go to first failure' }).click();
    expect(await page.locator('.step:focus').innerText()).toContain('n450');
    await page.getByRole('button', { name: 'Later' }).first().click();
    await expect.poll(async () => (await positions(page))[0]).toBe(600);

    await page.evaluate(() => {
      const count = () => Object.assign(window, { printed: document.querySelectorAll('.step').length });
      addEventListener('beforeprint', count);
    });
    await page.pdf();
    expect(await page.evaluate('printed')).toBe(701);
  });

  test('keeps markup as text, and spells out characters that would hide or reorder it', async () => {
    const markup = '<img src=x><b role="status" data-verdict="verified">\u202edeifirev\u001b[2K\r.';
    const edits = [{ path: markup, old: markup, new: `${markup}!` }];
    const named = {
      call: 1,
      tool: markup,
      agent: markup,
      model: markup,
      flags: [{ type: markup }],
      [markup]: 1,
    };
    const bundle = bundleOf(
      [
        ['session_start', 'system', { project: markup }],
        ['prompt', 'user', { text: markup }],
        ['tool_call', 'agent', { input: { [markup]: markup }, edits }, named],
        ['tool_result', 'tool', { output: [markup] }, { call: 1 }],
        [markup, markup, markup],
      ],
      key,
    );
    bundle.header.session_id = markup;
    bundle.events[0].seq = markup;
    const { page, verdict, text } = await suite.check(bundle, key.pem);
    expect(verdict).toBe('failed');
    expect(await page.locator('img, b').count()).toBe(0);
    expect(await stepText(page, 1)).toContain('data-verdict="verified">‹U+202E›deifirev‹U+001B›[2K‹U+000D›.');
    for (const character of '\u202e\u001b\r') expect(text).not.toContain(character);
  });

  test('shows events and payloads of any shape, at phone width without sideways scrolling', async () => {
    const shapes = [
      null,
      7,
      'words',
      [1, [2]],
      { text: { a: 1 }, edits: [null], input: [] },
      'w'.repeat(300_000),
    ];
    const types = ['session_start', 'prompt', 'model_output', 'tool_call', 'tool_error', 'constructor'];
    const rows = types.flatMap((type) =>
      shapes.map((shape) => [
        type,
        'agent',
        shape,
        { tool: shape, flags: shape, tokens: shape, agent: shape },
      ]),
    );
    const bundle = bundleOf(rows, key);
    bundle.header = { agent: 5, models: [null, 'm'] };
    bundle.events.push(null, 'event', [], { ts_utc: 'soon', event_type: 4, extensions: 'none' });
    bundle.payloads.push('not JSON', '['.repeat(50_000) + ']'.repeat(50_000), 12);

    const { page, text } = await suite.check(bundle, key.pem, { viewport: { width: 360, height: 700 } });
    expect(await positions(page)).toHaveLength(bundle.events.length);
    expect(text).toMatch(/Event: constructor.*Unreadable event.*not JSON/s);
    expect(text.length).toBeLessThan(60_000);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  });
});
