import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { scratch } from '../../support/needs.ts';
import { classroom, openSite } from '../../teach/classroom.ts';
import { describeWithBrowser } from '../../web/support.ts';

const DONE = { status: 'done' };
const posted = (_request, _response, body) => `<h1>Saved</h1><p>${new URLSearchParams(body).get('name')}`;

describeWithBrowser('a taught agent', () => {
  const teach = classroom();

  test('signs in, fills every kind of field, and commits once', async () => {
    const { agent, steps, run, site } = await teach(
      {
        '/': '<form method=post action=/form><p>User <input name=u><p>Password <input name=p type=password><button>Enter</button></form>',
        '/form': `<form method=post action=/saved><label>Shipping address <textarea name=a></textarea></label>
          <label>Count <input type=number name=n></label><label>Day <input type=date name=d></label>
          <label>Size <select name=s><option value=1>Small<option value=2>Large</select></label>
          <label><input type=checkbox name=g style="display: none"> Gift</label>
          <label><input type=radio name=r value=air> Air</label><label><input type=radio name=r value=sea> Sea</label>
          <label>Secretary <input name=name></label><button>Send</button></form>`,
        // Slower than the end of the demonstration.
        '/saved': (...given) => sleep(1000).then(() => posted(...given)),
      },
      async (page) => {
        await page.click('[name=u]');
        await page.keyboard.type('dana');
        await page.keyboard.press('Tab');
        await page.keyboard.type('made-up-1\n');
        await page.locator('textarea').pressSequentially('1 Main St\nOslo');
        await page.fill('[name=n]', '2');
        await page.fill('[name=d]', '2030-01-02');
        await page.selectOption('select', '2');
        await page.click('text=Gift');
        await page.click('text=Air');
        await page.locator('[name=name]').pressSequentially('Ann\n');
      },
      {
        parameters: {
          address: '1 Main St\nOslo',
          count: '2',
          day: '2030-01-02',
          size: 'Large',
          way: 'Air',
          name: 'Ann',
        },
      },
    );
    expect(steps.map(({ action, commit }) => action + (commit ? '!' : '')).join(' ')).toBe(
      'type type press type type type select check check type press!',
    );
    expect(agent.invariants.outcome).toBe('Saved');
    const values = {
      address: 'a {name}\nb',
      count: '7',
      day: '2031-03-04',
      size: 'small',
      way: 'Sea',
      name: 'Zoë',
    };
    const given = { values, secrets: { SHADOW_SECRET_PASSWORD: 'pw' } };
    expect(await run({ ...given, dryRun: true })).toMatchObject({ status: 'stopped', step: 11, commits: 0 });
    expect(site.done).toEqual(['u=dana&p=pw']);
    const before = [];
    expect(await run({ ...given, beforeCommit: () => before.push(site.done.length) })).toMatchObject({
      ...DONE,
      commits: 1,
    });
    expect(before).toEqual([1]);
    expect(site.done.slice(1)).toEqual([
      'a=a+%7Bname%7D%0D%0Ab&n=7&d=2031-03-04&s=1&g=on&r=sea&name=Zo%C3%AB',
    ]);
    await expect(
      run({ ...given, beforeCommit: () => Promise.reject(new Error('disk full')) }),
    ).rejects.toThrow('disk full');
    expect(site.done).toHaveLength(1);
  });

  const LAYOUTS = {
    table: (rows) =>
      `<table><tr><th>No.<th>Name<th>Manager<th></tr>${rows.map(([name, boss, button], at) => `<tr><td>${at + 1}<td>${name}<td>${boss}<td>${button}`).join('')}</table>`,
    cards: (rows) =>
      `<div>${rows.map(([name, , button]) => `<div class=card><div>${name}</div><div>${button}</div></div>`).join('')}</div>`,
  };
  test.each(Object.keys(LAYOUTS))(
    'acts in the row that a parameter names, or in none: %s',
    async (layout) => {
      const row = (name, boss = 'Eve') => [name, boss, `<button onclick="did('${name}')">Edit</button>`];
      const page = (...rows) => LAYOUTS[layout](rows);
      const { run, fail, site } = await teach(
        page(row('Ann Lee'), row('Ann')),
        (tab) => tab.locator('button').last().click(),
        { parameters: { who: 'Ann' } },
      );
      site.pages['/'] = page(row('Bob Ray', 'Bob'), row('Bob'), row('Ann'));
      expect(await run({ values: { who: 'Bob' } })).toMatchObject(DONE);
      expect(site.done).toEqual(['Bob']);
      site.pages['/'] = page(['Bob', 'Eve', 'locked'], row('Bob Ray', 'Bob'));
      expect(await fail({ values: { who: 'Bob' } })).toMatchObject({ reason: 'nothing matches', commits: 0 });
      expect(site.done).toEqual([]);
    },
  );

  test('takes neither a longer name nor another field for its target', async () => {
    const { fail, site } = await teach(
      '<input aria-label=Note><button onclick=did(1)>Delete</button>',
      async (page) => {
        await page.fill('input', 'gone');
        await page.click('button');
      },
    );
    site.pages['/'] = '<input aria-label=Note><button onclick=did(1)>Delete all</button>';
    expect(await fail()).toMatchObject({ step: 2, candidates: ['button "Delete all"'] });
    site.pages['/'] = '<input aria-label=Search oninput=did(1)><button>Delete</button>';
    expect(await fail()).toMatchObject({ step: 1, reason: 'nothing matches' });
    expect(site.done).toEqual([]);
  });

  test('keeps three quick clicks on Next, and waits for each page', async () => {
    const { steps, run } = await teach(
      `<p id=p>Page 1</p><button onclick="p.textContent = 'Page ' + ++n">Next</button><script>n = 1</script>`,
      (page) => page.click('button', { clickCount: 3 }),
      { outcome: 'Page 4' },
    );
    expect(steps.map(({ action, effect }) => [action, effect.shows_any])).toEqual(
      Array(3).fill(['click', ['Page {#}']]),
    );
    expect(await run()).toMatchObject(DONE);
  });

  test('stops when a click is ignored, or the site refuses what the page already shows', async () => {
    const page = (handler) => `<button onclick="${handler}">Save</button>`;
    const { fail, site } = await teach(page("did(1); document.body.append('Saved')"), (tab) =>
      tab.click('button'),
    );
    site.pages['/did'] = (_request, response) => response.writeHead(500).end();
    expect(await fail()).toMatchObject({ reason: 'the site answered 500', commits: 1 });
    site.pages['/'] = page('');
    expect(await fail()).toMatchObject({ reason: '"Saved" did not appear' });
  });

  test('gives a page time to save before a link, and notices a change that the page undoes', async () => {
    const page = (delay) => `<input aria-label=Item><ul id=list></ul><a href=#all>All</a><script>saved = '';
    document.querySelector('input').onchange = ({ target }) => { list.append(target.value); setTimeout(() => saved = target.value, ${delay}) };
    onhashchange = () => list.textContent = saved + ' Listed'</script>`;
    const { run, site } = await teach(
      page(0),
      async (tab) => {
        await tab.locator('input').pressSequentially('Tea\n');
        await tab.click('a');
      },
      { outcome: 'Listed' },
    );
    site.pages['/'] = page(400);
    expect(await run()).toMatchObject(DONE);
    site.pages['/'] = page(60_000);
    expect(await run()).toMatchObject({ reason: '"Tea" did not stay' });
  });

  test('does not commit when the outcome is there beforehand', async () => {
    const { fail, site } = await teach(
      '<button onclick=did(1)>Confirm booking</button>',
      (page) => page.click('button'),
      { outcome: 'Confirm booking' },
    );
    expect(await fail()).toMatchObject({ reason: expect.stringContaining('is there already'), commits: 0 });
    expect(site.done).toEqual([]);
  });

  test('answers the dialogs that were shown, and dismisses any other', async () => {
    const page = (question) =>
      `<button onclick="confirm('${question}') && did(prompt('Reason'))">Archive</button>`;
    const { run, fail, site } = await teach(page('Archive 3 files?'), async (tab) => {
      tab.on('dialog', (dialog) => dialog.accept('old'));
      await tab.click('button');
    });
    site.pages['/'] = page('Archive 12 files?');
    expect(await run()).toMatchObject(DONE);
    expect(site.done).toEqual(['old']);
    site.pages['/'] = page('Erase everything?');
    expect(await fail()).toMatchObject({ reason: 'an unexpected dialog said "Erase everything?"' });
    expect(site.done).toEqual([]);
  });

  test('follows a new tab and the address bar, and saves a download', async () => {
    const { steps, run } = await teach(
      {
        '/reports': '<a href=/tab target=_blank>Open</a>',
        '/tab': '<a href=/file>Get</a>',
        '/file': (_request, response) =>
          response.writeHead(200, { 'content-disposition': 'attachment; filename=r.csv' }).end('a,b'),
      },
      async (page) => {
        await page.goto(`${page.url()}reports`);
        const [tab] = await Promise.all([page.waitForEvent('popup'), page.click('text=Open')]);

        await Promise.all([tab.waitForEvent('download'), tab.click('text=Get')]);
      },
    );
    expect(steps).toMatchObject([
      { action: 'navigate' },
      { effect: { opens_tab: true } },
      { tab: 1, effect: { downloads: true } },
    ]);
    const result = await run({ downloads: scratch() });
    expect(result).toMatchObject(DONE);
    expect(readFileSync(result.downloads[0], 'utf8')).toBe('a,b');
  });

  test('keeps what is done in a new tab or a foreign frame before the recorder has caught up with it', async () => {
    const form = `<input aria-label=Note><button onclick="did('sent')">Send</button>`;
    const other = (await openSite(form)).url.replace('127.0.0.1', 'localhost');
    const { steps } = await teach(
      {
        '/': `<a href=/tab target=_blank>Open</a><button onclick="f.src = '${other}'">Load</button><iframe id=f title=Far></iframe>`,
        '/tab': form,
      },
      async (page) => {
        const context = page.context();
        const attach = context.newCDPSession.bind(context);
        const attaching = [];
        context.newCDPSession = (target) => {
          attaching.push(sleep(1500).then(() => attach(target)));
          return attaching.at(-1);
        };
        const [tab] = await Promise.all([page.waitForEvent('popup'), page.click('a')]);
        await tab.fill('input', 'one');
        await tab.click('button');
        await page.click('button');
        await page.frameLocator('iframe').locator('input').fill('two');
        await Promise.allSettled(attaching);
      },
    );
    expect(steps).toMatchObject([
      { action: 'click', effect: { opens_tab: true } },
      { action: 'type', tab: 1 },
      { action: 'click', tab: 1, commit: true },
      { action: 'click' },
      { action: 'type', target: { frame: ['Far'] } },
    ]);
  });

  test('lets no click through to a control that took the place of its target', async () => {
    const buttons =
      '<p id=p><button id=a onclick=did(1)>Send</button><button onclick=did(2)>Drop</button></p>';
    const { run, site } = await teach(buttons, (page) => page.click('#a'));
    site.pages['/'] =
      `${buttons}<script>p.addEventListener('mouseover', () => p.append(a), { once: true })</script>`;
    expect(await run()).toMatchObject(DONE);
    expect(site.done).toEqual(['1']);
  });

  test('ends within its time limit when a page hangs', async () => {
    const { fail, site } = await teach('<button>Go</button>', (page) => page.click('button'));
    site.pages['/'] = '<button onclick="for (;;);">Go</button>';
    expect(await fail()).toMatchObject({ reason: 'the page does not respond', screenshot: undefined });
  });
});
