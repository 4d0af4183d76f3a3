// Faults that users reported of other browser recorders, each on the smallest page that shows it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../support/needs.ts';
import { classroom, openSite } from '../../teach/classroom.ts';
import { askedToPoint } from '../../teach/demonstrator.ts';
import { describeWithBrowser } from '../../web/support.ts';

const DONE = { status: 'done' };

describeWithBrowser('faults of other recorders', () => {
  const teach = classroom();

  test('a typed password is a name in the recording, even once it is revealed, echoed and sent in a URL', async () => {
    const [typed, given] = [['made', 'up 1&'].join('-'), ['other', 'one'].join('-')];
    const { recording, agent, run, site } = await teach(
      {
        '/': `<form action=/in><label>Word <input id=p name=w type=password></label>
          <button type=button onclick="p.type='text'">Show</button><button>Sign in</button></form>`,
        '/in':
          '<h1>Welcome</h1><script>w = new URLSearchParams(location.search).get("w"); document.write("Yours is " + w)</script><button onclick=did(w)>Keep</button>',
      },
      async (page) => {
        await page.click('text=Show');
        await page.fill('#p', typed);
        await page.click('text=Sign in');
        await page.click('text=Keep');
      },
    );
    expect(JSON.stringify([recording, agent])).not.toContain('made-up');
    expect(agent.secrets).toEqual(['SHADOW_SECRET_WORD']);
    expect(await run({ secrets: { SHADOW_SECRET_WORD: given } })).toMatchObject(DONE);
    expect(site.done).toEqual([given]);
  });

  test('an escalation and its screenshot are the same whatever the password was', async () => {
    const form = `<label>Password <input id=p type=password oninput="echo.textContent = 'Is it ' + value"></label>
      <button onclick="p.type='text'">Show</button><button id=echo></button>`;
    const { site, fail } = await teach(`${form}<button>Go</button>`, async (page) => {
      await page.fill('#p', 'made-up-1');
      await page.click('text=Show');
      await page.click('text=Go');
    });
    site.pages['/'] = form;
    const [one, other] = [
      await fail({ secrets: { SHADOW_SECRET_PASSWORD: 'made-up-2' } }),
      await fail({ secrets: { SHADOW_SECRET_PASSWORD: 'a much longer one' } }),
    ];
    expect(one).toMatchObject({
      status: 'escalated',
      step: 3,
      candidates: ['button "Show"', 'button "Is it [REDACTED]"'],
    });
    expect(one.screenshot.length).toBeGreaterThan(1000);
    expect(other).toEqual(one);
  });

  test('an upload through a button is one step, with the file as a parameter', async () => {
    const [first, second] = ['a.txt', 'b.txt'].map((name) => join(scratch(), name));
    for (const path of [first, second]) writeFileSync(path, 'words');
    const { steps, agent, run, site } = await teach(
      '<button onclick="f.click()">Attach</button><input id=f type=file hidden onchange="did(files[0].name)">',
      async (page) => {
        const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('text=Attach')]);
        await chooser.setFiles(first);
      },
    );
    expect(steps).toMatchObject([
      { action: 'upload', target: { role: 'button', name: 'Attach' }, value: '{attach}' },
    ]);
    expect(agent.parameters).toEqual({ attach: { example: 'a.txt', file: true } });
    expect(await run({ values: { attach: second } })).toMatchObject(DONE);
    expect(site.done).toEqual(['b.txt']);
  });

  test('the hover that opens a menu is a step', async () => {
    const { steps, run } = await teach(
      {
        '/': '<style>#m a{display:none}#m:hover a{display:block}</style><p>Hi<div id=m>Account<a href=/out>Log out</a></div>',
        '/out': 'Goodbye',
      },
      async (page) => {
        await page.hover('#m');
        await page.click('text=Log out');
      },
      { outcome: 'Goodbye' },
    );
    expect(steps).toMatchObject([
      { action: 'hover', target: { name: 'Account' } },
      { action: 'click', target: { name: 'Log out' } },
    ]);
    expect(await run()).toMatchObject(DONE);
  });

  test("like buttons are told apart by their heading, and a navigation is its click's effect", async () => {
    const section = (name) =>
      `<section><h2>${name}</h2><button id=b${Math.random()} onclick="location='/${name}'">Clone</button></section>`;
    const { steps, run, site } = await teach(
      { '/': section('Contact') + section('Account'), '/Account': 'Account cloned' },
      (page) => page.click('section:nth-of-type(2) button'),
    );
    expect(steps).toMatchObject([
      { action: 'click', target: { name: 'Clone', within: 'Account' }, effect: { navigates: true } },
    ]);
    site.pages['/'] = section('Account') + section('Contact');
    expect(await run()).toMatchObject(DONE);
  });

  test('words that occur twice get context, and a second match stops the run and is named', async () => {
    const list = (more) =>
      `<div><span>Applied</span><ul onclick="did(event.target.localName)"><li>New<li>Applied</ul>${more}</div>`;
    const { run, fail, site } = await teach(list(''), (page) => page.click('li >> text=Applied'));
    expect(await run()).toMatchObject(DONE);
    expect(site.done).toEqual(['li']);
    site.pages['/'] = list('<h2>Past</h2><ul><li>Applied</ul>');
    expect(await fail()).toMatchObject({
      reason: '2 controls match',
      candidates: ['listitem "Applied"', 'listitem "Applied" under "Past"'],
    });
    expect(site.done).toEqual([]);
  });

  const REPORT = `<input aria-label=Merchant><button onclick='parent.postMessage(previousSibling.value, &quot;*&quot;)'>Search</button>`;
  test.each(['srcdoc', 'another site'])('steps in a frame are replayed in it: %s', async (kind) => {
    const other = (await openSite(REPORT)).url.replace('127.0.0.1', 'localhost');
    const source = kind === 'srcdoc' ? `srcdoc="${REPORT.replaceAll('&', '&amp;')}"` : `src=${other}`;
    const { steps, agent, run, site } = await teach(
      `<script>onmessage = ({ data }) => did(data).then(() => document.body.append('Found ' + data))</script>
      <input aria-label=Merchant><div style="height: 1500px"></div><iframe title=Report ${source}></iframe>`,
      async (page) => {
        await page.frameLocator('iframe').getByLabel('Merchant').click();
        await page.keyboard.type('Acme');
        await page.frameLocator('iframe').getByText('Search').click();
      },
      { outcome: 'Found Acme' },
    );
    expect(steps.map(({ target }) => target.frame)).toEqual([['Report'], ['Report']]);
    expect(agent.invariants.egress).toHaveLength(kind === 'srcdoc' ? 1 : 2);
    expect(await run({ values: { merchant: 'Zenith' } })).toMatchObject(DONE);
    expect(site.done).toEqual(['Zenith']);
  });

  test('typing in an open shadow root is recorded with its field and text', async () => {
    const { steps, agent, run } = await teach(
      '<div><template shadowrootmode=open><input aria-label=City></template></div>',
      (page) => page.getByLabel('City').pressSequentially('Oslo'),
    );
    expect(steps).toEqual([{ action: 'type', target: { role: 'textbox', name: 'City' }, value: '{city}' }]);
    expect(agent.parameters.city.example).toBe('Oslo');
    expect(await run()).toMatchObject(DONE);
  });

  test('an editor with its own model gets real input, and one that keeps other text stops the run', async () => {
    const editor = (
      kept,
    ) => `<div id=e contenteditable aria-label=Body></div><button onclick=did(model)>Save</button><script>
      model = ''; e.onbeforeinput = (event) => { event.preventDefault(); e.textContent = model += ${kept} }</script>`;
    const { run, fail, site } = await teach(editor('event.data'), async (page) => {
      await page.locator('#e').pressSequentially('Dear Ann');
      await page.click('text=Save');
    });
    expect(await run({ values: { body: 'Dear Bob' } })).toMatchObject(DONE);
    expect(site.done).toEqual(['Dear Bob']);
    site.pages['/'] = editor('event.data.slice(1)');
    expect(await fail()).toMatchObject({ step: 1, reason: 'the field does not hold what was typed' });
  });

  test("the recorder's bar takes a why, a value and the outcome, and is itself never recorded", async () => {
    const { steps, agent, recording, run, site } = await teach(
      `<button onclick="did('order'); out.innerHTML = '<h2 onclick=did(1)>Order ' + Date.now() + ' placed</h2>Code: <b>' + location.hash.slice(1) + 'X</b>'">Order</button><p id=out>`,
      async (page) => {
        await page.click('text=Order');
        await page.keyboard.press('Alt+Shift+W');
        await page.keyboard.type('Always express\n');
        await page.keyboard.press('Alt+Shift+C');
        await page.keyboard.type('code\n');
        await askedToPoint(page);
        await page.click('b');
        await page.keyboard.press('Alt+Shift+S');
        await askedToPoint(page);
        await page.click('h2');
        await page.mouse.click(1175, 690);
      },
    );
    expect(site.done).toEqual(['order']);
    expect(steps.map(({ action }) => action)).toEqual(['click', 'collect']);
    expect(JSON.stringify(recording)).not.toMatch(/Recording|Why|Move/);
    expect(agent.review).toEqual([{ step: 1, why: 'Always express' }]);
    expect(agent.invariants.outcome).toBe('Order {#} placed');
    expect(await run({ url: `${site.url}#AB` })).toMatchObject({ ...DONE, collected: { code: 'ABX' } });
  });

  test('the next target is looked for only after an in-page navigation has been drawn', async () => {
    const { run, site } = await teach(
      `<a href=/issues onclick="history.pushState(0, '', href); setTimeout(draw, 500); return false">Issues</a>
      <p id=view><a href=# onclick="did('stale')">Closed</a><script>
      draw = () => view.innerHTML = '<a href=# onclick="did(\\'fresh\\')">Closed</a><h1>All issues</h1>'</script>`,
      async (page) => {
        await page.click('text=Issues');
        await page.waitForSelector('h1');
        await page.click('text=Closed');
      },
    );
    expect(await run()).toMatchObject({ status: 'done' });
    expect(site.done).toEqual(['fresh']);
  });
});
