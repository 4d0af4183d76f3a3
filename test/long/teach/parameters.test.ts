import { expect, test } from 'vitest';
import { valuesFor } from '../../../src/teach/run/inputs.ts';
import { classroom } from '../../teach/classroom.ts';
import { describeWithBrowser } from '../../web/support.ts';

const DONE = { status: 'done' };
const form = (fields) => ({
  '/': `<form method=post action=/saved>${fields}<button>Save</button></form>`,
  '/saved': '<h1>Saved</h1>',
});

describeWithBrowser('a parameter', () => {
  const teach = classroom();

  test('chooses in its own group of radio buttons, though another has the same answers', async () => {
    const group = (name) =>
      `<fieldset><legend>${name}?</legend>${['Yes', 'No'].map((answer) => `<label><input type=radio name=${name} value=${answer}> ${answer}</label>`).join('')}</fieldset>`;
    const pages = form(group('Insured') + group('Newsletter'));
    const show = async (page) => {
      for (const choice of ['[name=Insured]', '[name=Newsletter]', 'button']) await page.click(choice);
    };
    for (const parameters of [{ insured: 'Yes' }, undefined]) {
      const { run, site } = await teach(pages, show, { parameters });
      expect(await run({ values: { insured: 'No' } })).toMatchObject(DONE);
      expect(site.done).toEqual(['Insured=No&Newsletter=Yes']);
    }
  });

  test('does not rename a field that its value happened to spell', async () => {
    const { run, site } = await teach(
      form(`<p><label>Contact by <select name=by><option>Post<option>Email<option>Phone</select></label>
        <p><label>Email <input name=email></label><p><label>Phone <input name=phone></label>`),
      async (page) => {
        await page.selectOption('select', 'Email');
        await page.fill('[name=email]', 'ann');
        await page.click('button');
      },
    );
    for (const by of ['Phone', 'Post']) {
      expect(await run({ values: { contact_by: by } })).toMatchObject(DONE);
      expect(site.done).toEqual([`by=${by}&email=ann&phone=`]);
    }
  });

  test('names a row by its own column, though the last column has no heading', async () => {
    const page = (...rows) =>
      `<table><tr><th colspan=2>Name<th>Manager</tr>${rows.map(([name, boss]) => `<tr><td><td>${name}<td>${boss}<td><button onclick="did('${name}')">Fire</button>`).join('')}</table>`;
    const { fail, site } = await teach(page(['Ann', 'Eve'], ['Cy', 'Bob']), (tab) => tab.click('button'), {
      parameters: { who: 'Ann' },
    });
    expect(await fail({ values: { who: 'Bob' } })).toMatchObject({ reason: 'nothing matches' });
    expect(site.done).toEqual([]);
  });

  test('is not found in the later words of a row with no headings', async () => {
    const items = [
      ['Ann', 'Eve'],
      ['Cy', 'Bob'],
    ].map(
      ([name, boss]) => `<li><b>${name}</b> <i>${boss}</i> <button onclick="did('${name}')">Fire</button>`,
    );
    const { fail, site } = await teach(`<ul>${items.join('')}</ul>`, (tab) => tab.click('button'), {
      parameters: { who: 'Ann' },
    });
    expect(await fail({ values: { who: 'Bob' } })).toMatchObject({ reason: 'nothing matches' });
    expect(site.done).toEqual([]);
  });

  test.each([
    ['a table', (cells) => `<tr>${cells.map((cell) => `<td>${cell}`).join('')}`, 'table'],
    ['a list', (cells) => `<li>${cells.map((cell) => cell && `<span>${cell}</span> `).join('')}`, 'ul'],
  ])('is looked for in its own part of the rows of %s with no headings', async (_, row, tag) => {
    const page = (...rows) =>
      `<${tag}>${rows.map((cells) => row([...cells, `<button onclick="did('${cells}')">Fire</button>`])).join('')}</${tag}>`;
    const rows = [
      ['Sales', 'Ann', 'Eve'],
      ['Sales', 'Cy', 'Bob'],
      ['Bob', 'Eve', 'Cy'],
      ['Sales', '', 'Di'],
    ];
    const { run, fail, site } = await teach(page(...rows), (tab) => tab.click('button'), {
      parameters: { who: 'Ann' },
    });
    for (const who of ['Bob', 'Di'])
      expect(await fail({ values: { who } }), who).toMatchObject({ reason: 'nothing matches', commits: 0 });
    expect(await run({ values: { who: 'Eve' } })).toMatchObject(DONE);
    expect(site.done).toEqual(['Bob,Eve,Cy']);
  });

  test('is not found in later words when the first are missing or all alike, or the headings have gone', async () => {
    const table = (head, ...rows) =>
      `<table>${head}${rows.map(([name, boss]) => `<tr><td>${name}<td>${boss}<td><button onclick=did(1)>Fire</button>`).join('')}</table>`;
    for (const head of ['', '<tr><th>Name<th>Manager<th>']) {
      const { fail, site } = await teach(table(head, ['Ann', 'Eve']), (tab) => tab.click('button'), {
        parameters: { who: 'Ann' },
      });
      for (const name of head ? ['Ann'] : ['Ann', '']) {
        site.pages['/'] = table('', ['Ann', 'Eve'], [name, 'Bob']);
        expect(await fail({ values: { who: 'Bob' } })).toMatchObject({ reason: 'nothing matches' });
      }
    }
  });

  test("opens its row by a link whose words are that row's own", async () => {
    const people = { 1042: ['Ann Lee', 'Shipped'], 1043: ['Bob Ray', 'Pending'] };
    const rows = Object.entries(people).map(([id, [name]]) => `<tr><td>${id}<td><a href=/${id}>${name}</a>`);
    const details = Object.entries(people).map(([id, [name, status]]) => [
      `/${id}`,
      `<h1>${name}</h1><dl><dt>Status<dd>${status}</dl><button onclick="did(${id}); this.after('Sent')">Remind</button>`,
    ]);
    const { run, site } = await teach(
      { '/': `<table><tr><th>Order<th>Customer${rows.join('')}</table>`, ...Object.fromEntries(details) },
      async (page) => {
        await page.click('a');
        await page.click('button');
      },
      { parameters: { order: '1042' } },
    );
    expect(await run({ values: { order: '1043' } })).toMatchObject(DONE);
    expect(site.done).toEqual(['1043']);
  });

  test('is searched for from a page that may list it already', async () => {
    const list = (name) => `<form action=/found><input name=q aria-label=Find><button>Go</button></form>
      <ul><li>${name} <button onclick="did('${name}')">Invite</button></ul>`;
    const { run, site } = await teach(
      { '/': list('Bob'), '/found': ({ url }) => list(url.split('=')[1]) },
      async (page) => {
        await page.locator('input').pressSequentially('Ann\n');
        await page.click('li:has-text("Ann") button');
      },
    );
    expect(await run({ values: { find: 'Bob' } })).toMatchObject(DONE);
    expect(site.done).toEqual(['Bob']);
  });

  test('says whether to check the box that it is named after', async () => {
    const { agent, run, site } = await teach(
      form('<label><input type=checkbox name=g> Gift wrap</label>'),
      async (page) => {
        await page.click('input');
        await page.click('button');
      },
      { parameters: { gift: 'yes' } },
    );
    for (const [gift, sent] of Object.entries({ TRUE: 'g=on', No: '' })) {
      expect(await run({ values: { gift } })).toMatchObject(DONE);
      expect(site.done).toEqual([sent]);
    }
    expect(() => valuesFor(agent, { gift: 'maybe' })).toThrow('whether to check');
  });

  test('may be empty, also for a list', async () => {
    const { run, site } = await teach(
      form(`<label>Name <input name=n></label><label>Size <select name=s><option value="">Choose<option>Large</select></label>
        <label><input type=checkbox name=g> Gift wrap</label>`),
      async (page) => {
        await page.fill('[name=n]', 'Ann');
        await page.selectOption('select', 'Large');
        await page.click('[name=g]');
        await page.click('button');
      },
    );
    expect(await run({ values: { name: '', size: '' } })).toMatchObject(DONE);
    expect(site.done).toEqual(['n=&s=&g=on']);
  });
});
