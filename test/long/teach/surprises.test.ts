import { expect, test } from 'vitest';
import { classroom } from '../../teach/classroom.ts';
import { askedToPoint } from '../../teach/demonstrator.ts';
import { describeWithBrowser } from '../../web/support.ts';

const DONE = { status: 'done' };
const FORM = '<form method=post action=/add><label>Name <input name=n></label><button>Add</button></form>';
const addAnn = async (page) => {
  await page.fill('input', 'Ann');
  await page.click('button');
  await page.waitForSelector('li');
};

async function collect(page, name) {
  await page.keyboard.press('Alt+Shift+C');
  await page.keyboard.type(`${name}\n`);
  await askedToPoint(page);
  await page.click('dd');
}

describeWithBrowser('a run that meets something new', () => {
  const teach = classroom();

  test('is not done when the form comes back with its value in a complaint', async () => {
    const { fail, site } = await teach({ '/': FORM, '/add': '<ul><li>Ann</ul>' }, addAnn);
    site.pages['/add'] = `<p>Bob gibt es schon</p>${FORM}`;
    expect(await fail({ values: { name: 'Bob' } })).toMatchObject({ status: 'escalated' });
  });

  test('is not done when a form that stays complains of its value', async () => {
    const { fail, site } = await teach({ '/': FORM, '/add': `${FORM}<ul><li>Ann</ul>` }, addAnn);
    for (const complaint of [
      '<p>The user "Bob" already exists',
      '<p>Invalid name: Bob',
      '<p class="alert alert-danger">Bob gibt es schon',
    ]) {
      site.pages['/add'] = FORM + complaint;
      expect(await fail({ values: { name: 'Bob' } }), complaint).toMatchObject({ status: 'escalated' });
    }
    site.pages['/add'] = `${FORM}<ul><li>Invalid error report</ul>`;
    expect(await fail({ values: { name: 'Invalid error report' } })).toMatchObject(DONE);
  });

  test('does not commit a choice that the page has reset', async () => {
    const page = (handler) => `<select id=s aria-label=Size><option>Small<option>Large</select>
      <input aria-label=Note oninput="${handler}"><button onclick=did(s.value)>Send</button>`;
    const { fail, site } = await teach(page(''), async (tab) => {
      await tab.selectOption('select', 'Large');
      await tab.fill('input', 'hello');
      await tab.click('button');
    });
    site.pages['/'] = page('s.selectedIndex = 0');
    expect(await fail()).toMatchObject({ status: 'escalated', commits: 0 });
  });

  test('declines a cookie notice that is in its way, and answers nothing else', async () => {
    const page = '<input aria-label=Note><button onclick="did(1)">Send</button>';
    const cover = (words, ...buttons) =>
      `${page}<div style="position: fixed; inset: 0"><div><p>${words}</p>${buttons.map((name) => `<button onclick="did('${name}'); this.parentNode.parentNode.remove()">${name}</button>`).join('')}</div></div>`;
    const { run, fail, site } = await teach(page, async (tab) => {
      await tab.fill('input', 'hello');
      await tab.click('button');
    });
    site.pages['/'] = cover('We use cookies.', 'Accept all', 'Reject all');
    expect(await run()).toMatchObject(DONE);
    expect(site.done).toEqual(['Reject all', '1']);
    site.pages['/'] = cover('Order 12 cookies?', 'OK');
    expect(await fail()).toMatchObject({ reason: '"Order 12 cookies?" covers it' });
    expect(site.done).toEqual([]);
  });

  test.each([
    ['We use cookies.', 'Accept all'],
    ['Wir verwenden Cookies.', 'Einverstanden'],
    ['Summer sale', '×'],
  ])(
    'closes the banner "%s" if it is there, early or late, and takes that for no commit',
    async (words, name) => {
      const page = `<input aria-label=Note><button onclick="did('sent')">Send</button><button onclick="did('wrong')">${name}</button>`;
      const banner = (
        delay,
      ) => `${page}<dialog id=d><p>${words}</p><button onclick="did('closed'); d.close()">${name}</button></dialog>
      <script>setTimeout(() => d.showModal(), ${delay})</script>`;
      const { run, site } = await teach(
        banner(0).replace(/<button onclick="did\('wrong.*?<\/button>/, ''),
        async (tab) => {
          await Promise.all([tab.waitForResponse('**/did'), tab.click('dialog button')]);
          await tab.fill('input', 'hello');
          await tab.click('text=Send');
        },
      );
      expect(await run({ dryRun: true })).toMatchObject({ status: 'stopped', step: 3 });
      site.pages['/'] = page;
      expect(await run()).toMatchObject(DONE);
      expect(site.done).toEqual(['sent']);
      site.pages['/'] = banner(2000)
        .replace('<input', '<input id=i disabled')
        .replace('d.close()', 'd.close(); i.disabled = false');
      expect(await run({ timeout: 3000 })).toMatchObject(DONE);
      expect(site.done).toEqual(['closed', 'sent']);
    },
  );

  test('is never made of a demonstration with a part that no step can repeat', async () => {
    const page = `<canvas></canvas><p>Some words to select</p><div id=d><template shadowrootmode=closed><input></template></div><button>Send</button>`;
    const drag = (selector) => async (tab) => {
      const { x, y } = await tab.locator(selector).boundingBox();
      await tab.mouse.move(x + 2, y + 8);
      await tab.mouse.down();
      await tab.mouse.move(x + 100, y + 8, { steps: 3 });
      await tab.mouse.up();
    };
    await expect(teach(page, drag('canvas'))).rejects.toThrow('dragged or drew');
    const type = (tab) => tab.click('#d', { position: { x: 9, y: 9 } }).then(() => tab.keyboard.type('Ann'));
    await expect(teach(page, type)).rejects.toThrow('keeps to itself');
    expect((await teach(page, drag('p'))).steps).toHaveLength(1);
  });

  test('does not take closing a ticket for closing a banner', async () => {
    const { steps } = await teach(
      `<div style="position: sticky"><button onclick="did('close'); this.replaceWith('Closed')">Close</button></div><a href=#list>List</a>`,
      async (tab) => {
        await Promise.all([tab.waitForResponse('**/did'), tab.click('button')]);
        await tab.click('a');
      },
    );
    expect([steps[0].commit, steps[0].banner]).toEqual([true, undefined]);
  });

  test('collects what a page works out from a field only once it has had the time', async () => {
    const page = `<input aria-label=Count oninput="setTimeout(() => total.textContent = 5 * this.value, 300)">
      <dl><dt>Total<dd id=total>0</dl>`;
    const { run } = await teach(page, async (tab) => {
      await tab.fill('input', '2');
      await tab.waitForSelector('text=10');
      await collect(tab, 'total');
    });
    expect(await run({ values: { count: '3' } })).toMatchObject({ collected: { total: '15' } });
  });

  test('collects the answer to its own question, not the one shown before', async () => {
    const page = `<input aria-label=Order id=order><button onclick="setTimeout(() => answer.textContent = { A1: 'Shipped', B2: 'Pending' }[order.value], 300)">Look up</button>
      <dl><dt>Status<dd id=answer>Unknown</dl>`;
    const { run } = await teach(page, async (tab) => {
      await tab.fill('input', 'A1');
      await tab.click('button');
      await tab.waitForSelector('text=Shipped');
      await collect(tab, 'status');
    });
    expect(await run({ values: { order: 'B2' }, timeout: 3000 })).toMatchObject({
      ...DONE,
      collected: { status: 'Pending' },
    });
  });
});
