import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readRows } from '../../../src/teach/run/rows.ts';
import { scratch } from '../../support/needs.ts';
import { classroom } from '../../teach/classroom.ts';
import { describeWithBrowser } from '../../web/support.ts';

const DONE = { status: 'done' };
const CUSTOMERS = [
  { id: '42', name: 'Ann Lee', notes: 'Prefers mornings.\nPays late.' },
  { id: '4', name: 'Bob Ray', notes: 'Allergic to latex.' },
  { id: '7', name: 'Cy Dunn', notes: '' },
];
const asked = (request, name) => new URL(request.url, 'http://site').searchParams.get(name) ?? '';
const row = ({ id, name }) =>
  `<tr><td>${id}<td><a href=/edit?id=${id}>${name}</a><td><a href=/edit?id=${id}>Edit</a>`;
const CRM = {
  '/': (request) => `<form><label>Number <input name=number></label><button>Go</button></form>
    <table><tr><th>ID<th>Name<th>Actions</tr>
    ${CUSTOMERS.filter(({ id, name }) =>
      `${id} ${name}`.toLowerCase().includes(asked(request, 'number').toLowerCase()),
    )
      .map(row)
      .join('')}</table>`,
  '/edit': (request) => {
    const { id, notes } = CUSTOMERS.find(({ id }) => id === asked(request, 'id'));
    return `<form method=post action=/saved><input type=hidden name=id value=${id}>
      <label for=notes>Notes</label><textarea id=notes name=notes>${notes}</textarea><button>Save</button></form>`;
  },
  '/saved': '<h1>Saved</h1>',
};

describeWithBrowser('a task on a record', () => {
  const teach = classroom();

  test.each([
    ['42', 'Edit', '4', '7'],
    ['ann lee', 'Ann Lee', 'Bob Ray', 'cy dunn'],
  ])('opens the row that was searched for, as %s was', async (shown, link, bob, cy) => {
    const { run, site } = await teach(CRM, async (page) => {
      await page.fill('input', shown);
      await page.click('text=Go');
      await page.waitForURL(/number=/);
      await page.getByText(link).click();
      await page.fill('textarea', 'Moved');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    });
    for (const [number, id] of [
      [bob, 4],
      [cy, 7],
    ]) {
      expect(await run({ values: { number } })).toMatchObject(DONE);
      expect(site.done).toEqual([`id=${id}&notes=Moved`]);
    }
  });

  test('does not put the text that one record had in the place of another’s', async () => {
    const show = (place) => async (page) => {
      await page.click('text=Edit');
      await page.press('textarea', place);
      await page.keyboard.type(' Pays now.');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    };
    const options = { parameters: { who: 'Ann Lee', note: 'Pays now.' } };
    const added = await teach(CRM, show('Control+End'), options);
    expect(added.warnings).toContainEqual(expect.stringContaining('you added to what the field held'));
    expect(await added.fail({ values: { who: 'Bob Ray' } })).toMatchObject({ step: 2, commits: 0 });
    expect(await added.run({ values: { note: 'Left.' } })).toMatchObject(DONE);
    expect(added.site.done).toEqual(['id=42&notes=Prefers+mornings.%0D%0APays+late.+Left.']);

    const replaced = await teach(CRM, show('Control+a'), options);
    expect(await replaced.run({ values: { who: 'Bob Ray', note: 'Left.' } })).toMatchObject(DONE);
    expect(replaced.site.done).toEqual(['id=4&notes=+Left.']);
  });

  test('types once in a field that was corrected after others were filled', async () => {
    const pages = {
      '/': `<form method=post action=/saved><label>Name <input name=name></label>
        <label>City <input name=city></label><button>Save</button></form>`,
      '/saved': CRM['/saved'],
    };
    const { agent, run, site } = await teach(pages, async (page) => {
      await page.fill('[name=name]', 'Ann Le');
      await page.fill('[name=city]', 'Oslo');
      await page.click('[name=name]');
      await page.keyboard.press('End');
      await page.keyboard.type('e');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    });
    expect(agent.parameters).toEqual({ name: { example: 'Ann Lee' }, city: { example: 'Oslo' } });
    expect(await run({ values: { name: 'Bob', city: 'Rome' } })).toMatchObject(DONE);
    expect(site.done).toEqual(['name=Bob&city=Rome']);
  });

  test('is not done if the site warns of a duplicate, and lists the record that it had', async () => {
    const warnings = { Bob: 'That name already exists.', Cy: 'This contact has no address.' };
    const pages = {
      '/': '<form method=post action=/list><label>Name <input name=name></label><button>Save</button></form>',
      '/list': (_request, _response, body) => {
        const name = new URLSearchParams(body).get('name');
        return `<div class="alert alert-warning">${warnings[name] ?? ''}</div><ul><li>${name}</ul>`;
      },
    };
    const { run, fail } = await teach(pages, async (page) => {
      await page.fill('input', 'Ann');
      await page.click('text=Save');
      await page.getByText('Ann').waitFor();
    });
    expect(await fail({ values: { name: 'Bob' } })).toMatchObject({
      reason: `the page says "${warnings.Bob}"`,
    });
    expect(await run({ values: { name: 'Cy' } })).toMatchObject(DONE);
  });

  test('warns of a row that never varies, and of a dialog that names it by another cell', async () => {
    const page = `<table><tr><th>Name<th>Email<th>Actions
      <tr><td>Ann Lee<td>ann@shop.test<td><button onclick="confirm('Close Ann Lee?') && did(1)">Close</button></table>`;
    const warningsWith = async (parameters) => {
      const show = (tab) => tab.on('dialog', (dialog) => dialog.accept()).click('button');
      return (await teach(page, show, { parameters, outcome: 'Closed' })).warnings.join();
    };
    expect(await warningsWith({})).toMatch(/this same row.*--param NAME="Ann Lee"/);
    expect(await warningsWith({ email: 'ann@shop.test' })).toMatch(/its dialog.*--param NAME="Ann Lee"/);
    expect(await warningsWith({ name: 'Ann Lee' })).toBe('');
  });

  test('stops if an answer that the commit waited for has changed a field', async () => {
    const pages = {
      '/': `<form method=post action=/saved><label>Price <input name=price></label>
        <label>Item <input name=item oninput="fetch('/price').then(() => value === 'Ink' && (price.value = 9))"></label>
        <button>Save</button></form>`,
      '/price': () => sleep(500, ''),
      '/saved': CRM['/saved'],
    };
    const { fail, site } = await teach(pages, async (page) => {
      await page.fill('[name=price]', '12');
      await page.fill('[name=item]', 'Pen');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    });
    expect(await fail({ values: { item: 'Ink' }, timeout: 3000 })).toMatchObject({
      reason: 'the page changed the field "Price"',
    });
    expect(site.done).toEqual([]);
  });

  test('stops if a later field undoes a choice, but not if another box does', async () => {
    const pages = {
      '/': `<form method=post action=/saved>
        <label><input type=checkbox id=all onclick="fast.checked = gift.checked = checked">All</label>
        <label><input type=checkbox name=fast>Fast</label>
        <label><input type=checkbox name=gift onclick="document.getElementById('all').checked = false">Gift</label>
        <label><input type=radio name=by value=Road>Road</label><label><input type=radio name=by value=Air>Air</label>
        <label>To <select name=to onchange="if (value === 'Rome') by.value = 'Road'"><option><option>Oslo<option>Rome</select></label>
        <button>Save</button></form>`,
      '/saved': CRM['/saved'],
    };
    const { run, fail, site } = await teach(pages, async (page) => {
      for (const box of ['#all', '[name=gift]', '[value=Air]']) await page.click(box);
      await page.selectOption('select', 'Oslo');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    });
    expect(await fail({ values: { to: 'Rome' } })).toMatchObject({
      reason: 'the page changed the field "Air"',
      commits: 0,
    });
    expect(await run()).toMatchObject(DONE);
    expect(site.done).toEqual(['fast=on&by=Air&to=Oslo']);
  });

  test('waits for a slow record to fill its form, so that no field is saved empty', async () => {
    const pages = {
      '/': `<button onclick="edit.hidden = false; fetch('/record').then(() => edit.mail.value = 'ann')">Edit</button>
        <form id=edit hidden method=post action=/saved><input name=mail aria-label=Mail>
        <input name=phone aria-label=Phone><button>Save</button></form>`,
      '/saved': CRM['/saved'],
    };
    const { run, site } = await teach(pages, async (page) => {
      await page.click('text=Edit');
      await page.waitForFunction(() => document.forms[0].mail.value);
      await page.fill('[name=phone]', '555');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    });
    site.pages['/record'] = () => sleep(4500, '');
    expect(await run()).toMatchObject(DONE);
    expect(site.done).toEqual(['mail=ann&phone=555']);
  });

  test('waits for a record that its page fetches as it loads, and goes on past a long poll', async () => {
    const pages = {
      '/': `<form id=edit method=post action=/saved><input name=mail aria-label=Mail>
        <input name=phone aria-label=Phone><button>Save</button></form>
        <script>fetch('/record').then(() => edit.mail.value = 'ann'); fetch('/poll')</script>`,
      '/saved': CRM['/saved'],
    };
    const { run, site } = await teach(pages, async (page) => {
      await page.waitForFunction(() => document.forms[0].mail.value);
      await page.fill('[name=phone]', '555');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    });
    site.pages['/record'] = () => sleep(4500, '');
    site.pages['/poll'] = () => new Promise(() => undefined);
    expect(await run()).toMatchObject(DONE);
    expect(site.done).toEqual(['mail=ann&phone=555']);
  });

  test('refuses a column of names when every run would open the same one', async () => {
    const { agent, warnings, run } = await teach(CRM, async (page) => {
      await page.click('text=Ann Lee');
      await page.fill('textarea', 'Moved');
      await page.click('text=Save');
      await page.getByText('Saved').waitFor();
    });
    expect(warnings.join()).toContain('this same row');
    expect(await run()).toMatchObject(DONE);
    const path = join(scratch(), 'rows.csv');
    writeFileSync(path, 'name,notes\nBob Ray,Gone\n');
    await expect(readRows(path, agent, [], {})).rejects.toThrow('has a column "name"');
  });
});
