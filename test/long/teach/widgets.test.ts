// Small pages that behave as the fields, lists and tables of widget libraries do.
import { expect, test } from 'vitest';
import { classroom } from '../../teach/classroom.ts';
import { describeWithBrowser } from '../../web/support.ts';

const saving = (value) => `<button onclick="did(${value}); this.after('Saved')">Save</button>`;

/** Typing offers what holds the text, and Enter takes the item that the arrow keys have come to. */
const suggesting = (
  hasAria,
) => `<div><input id=f aria-label=Land ${hasAria ? 'role=combobox' : ''}><ul id=l></ul><b id=c></b>
  ${saving('c.textContent')}</div><script>
  mark = (to) => ${hasAria} && f.setAttribute('aria-activedescendant', 'o' + to) || (at = to);
  f.oninput = () => {
    did('?' + f.value);
    l.innerHTML = ['Nigeria', 'Niger', 'Norway', 'Somalia'].filter((land) => land.toLowerCase().includes(f.value.toLowerCase()))
      .map((land, nth) => '<li ${hasAria ? 'role=option' : ''} id=o' + nth + '>' + land).join('');
    mark(0);
  };
  take = (item) => { c.textContent = item.textContent; f.value = l.innerHTML = '' };
  l.onclick = ({ target }) => window.isDeaf || take(target);
  f.onkeydown = ({ key }) => void (key === 'ArrowDown' ? mark(at + 1) : key === 'Enter' && take(l.children[at]));</script>`;

async function byKeys(page) {
  await page.fill('input', 'Ni');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await page.click('button');
}

describeWithBrowser('a widget', () => {
  const teach = classroom();
  const SAVED = { outcome: 'Saved' };
  const saved = ({ done }) => done.filter((body) => !body.startsWith('?'));

  test('that suggests has its item chosen by its words, though it was shown with keys', async () => {
    const { run, fail, site, agent } = await teach(suggesting(true), byKeys, SAVED);
    expect(agent.parameters).toEqual({ land: { example: 'Niger' } });
    expect([(await run({ values: { land: 'Nigeria' } })).status, saved(site)]).toEqual(['done', ['Nigeria']]);
    expect(await fail({ values: { land: 'Mali' } })).toMatchObject({ commits: 0, reason: 'nothing matches' });
    site.pages['/'] += '<script>isDeaf = true</script>';
    expect(await fail()).toMatchObject({ commits: 0, reason: 'the list did not take the choice' });
  });

  test('that keeps what was typed when it is left by Tab has no item chosen', async () => {
    const { run, site } = await teach(
      suggesting(true).replace('did(c.textContent)', 'did(c.textContent + f.value)'),
      async (page) => {
        await page.fill('input', 'Nor');
        await page.keyboard.press('Tab');
        await page.click('button');
      },
      SAVED,
    );
    expect([(await run()).reason, saved(site)]).toEqual([undefined, ['Nor']]);
  });

  test('that suggests without ARIA is taught by a click, and not by counting keys', async () => {
    await expect(teach(suggesting(false), byKeys, SAVED)).rejects.toThrow('a suggestion by its place');
    const byMouse = async (page) => {
      await page.fill('input', 'nor');
      await page.click('li');
      await page.click('button');
    };
    const { run, site } = await teach(suggesting(false), byMouse, SAVED);
    expect(await run({ values: { land: 'Niger' } })).toMatchObject({ status: 'done', commits: 1 });
    expect(saved(site)).toEqual(['Niger']);
  });

  test.each([
    ['by the commit', []],
    ['for a box', ['[type=checkbox]']],
  ])('that limits a number as it is left %s has no other number sent', async (_, between) => {
    const { run, fail, site } = await teach(
      `<input id=f aria-label=Days onblur="value = Math.min(30, value).toFixed(1)">
        <input type=checkbox aria-label=Paid>${saving('f.value')}`,
      async (page) => {
        await page.fill('#f', '12');
        for (const selector of [...between, 'button']) await page.click(selector);
      },
      SAVED,
    );
    expect([(await run({ values: { days: '7' } })).status, site.done]).toEqual(['done', ['7.0']]);
    const { reason } = await fail({ values: { days: '45' } });
    expect([reason, site.done]).toEqual(['the page changed the field "Days"', []]);
  });

  test('whose calendar replaces or drops a typed date has that date not sent', async () => {
    const { run, fail, site } = await teach(
      `<input id=f aria-label=Start><p onclick="f.value = isNaN(new Date(f.value)) ? '' : f.value.slice(0, 8) + 14">14</p>${saving('f.value')}`,
      async (page) => {
        await page.fill('#f', '2030-03-14');
        await page.click('p');
        await page.click('button');
      },
      SAVED,
    );
    expect(await run({ values: { start: '2031-12-14' } })).toMatchObject({ status: 'done' });
    for (const start of ['2031-12-01', '2031-13-14'])
      expect([(await fail({ values: { start } })).reason, site.done]).toEqual([
        'the page changed the field "Start"',
        [],
      ]);
  });

  test('that takes a date only some frames after it is left has that date sent', async () => {
    const { run, site } = await teach(
      `<input id=f aria-label=Start onblur="requestAnimationFrame(() => requestAnimationFrame(() => (taken = value)))">
        ${saving('window.taken')}`,
      async (page) => {
        await page.fill('#f', '2030-03-14');
        await page.click('button', { delay: 200 });
      },
      SAVED,
    );
    expect([(await run({ values: { start: '2031-12-01' } })).reason, site.done]).toEqual([
      undefined,
      ['2031-12-01'],
    ]);
  });

  test('whose calendar opens late is waited for by the key that closes it', async () => {
    const { run, site } = await teach(
      `<input id=f aria-label=Start oninput="t = setTimeout(() => (c.hidden = false), 300)"
        onkeydown="if (event.key === 'Enter') clearTimeout(t), (c.hidden = true)">${saving('f.value')}<p id=c hidden>Sunday</p>`,
      async (page) => {
        await page.fill('#f', '2030-03-14');
        await page.waitForSelector('#c');
        await page.keyboard.press('Enter');
        await page.click('button');
      },
      SAVED,
    );
    expect([(await run()).reason, site.done]).toEqual([undefined, ['2030-03-14']]);
  });

  test('that draws its present choice over its field is opened whatever that choice is', async () => {
    const { run, site } = await teach(
      `<div style="position:relative;width:9em" onclick="setTimeout(() => (l.hidden = !l.hidden), 200)">
        <input role=combobox aria-label=Size readonly style="width:100%"><div id=c style="position:absolute;inset:0">Small</div></div>
        ${saving('c.textContent')}<div id=l hidden onclick="c.textContent = event.target.textContent; hidden = true"><p>Small<p>Medium<p>Large</div>`,
      async (page) => {
        for (const selector of ['#c', 'text=Large', 'button']) await page.click(selector);
      },
      SAVED,
    );
    site.pages['/'] += '<script>c.textContent = "Medium"</script>';
    for (const size of ['Small', 'Medium'])
      expect([(await run({ values: { size } })).reason, site.done]).toEqual([undefined, [size]]);
  });

  test('that talks to screen readers is not judged by that, unless the agent names it', async () => {
    const { run, agent } = await teach(
      `<p id=c aria-live=polite aria-relevant=additions style="position:absolute;clip:rect(0,0,0,0)"></p>
        <button onclick="did(1); c.append('Focus moved'); this.after('Saved')">Save</button>`,
      (page) => page.click('button'),
      SAVED,
    );
    expect(agent.steps[0].effect.shows_any).toEqual(['Saved']);
    agent.steps[0].effect.shows_any = ['Focus moved'];
    expect(await run()).toMatchObject({ status: 'done' });
  });

  test('that edits a cell in its place has the cell found by its row and column', async () => {
    const { run, site } = await teach(
      `<table><tr><th>Name<th>Stock<tr><td>Oak<td class=n>12<tr><td>Elm<td class=n>40</table><p id=out></p><script>
        onclick = ({ target }) => target.matches('.n') && (target.innerHTML = '<input value=' + target.textContent + '>');
        onkeydown = ({ key, target }) => {
          if (key === 'Enter') did(target.closest('tr').cells[0].textContent + target.value), out.append('Saved');
        }</script>`,
      async (page) => {
        await page.click('.n');
        await page.fill('input', '77');
        await page.keyboard.press('Enter');
      },
      { ...SAVED, parameters: { name: 'Oak', stock: '77' } },
    );
    expect([(await run({ values: { name: 'Elm', stock: '5' } })).reason, site.done]).toEqual([
      undefined,
      ['Elm5'],
    ]);
  });

  test('that makes its own paragraphs has a text of several lines taken for one value', async () => {
    const { run, site, agent } = await teach(
      `<div><div id=f contenteditable aria-label=Body><p><br></p></div>${saving('f.children.length + f.textContent')}</div><script>
        f.onkeydown = ({ key }) => key !== 'Enter' || !document.execCommand('insertParagraph')</script>`,
      async (page) => {
        await page.click('#f');
        await page.keyboard.type('One line\nAnother', { delay: 30 });
        await page.click('button');
      },
      SAVED,
    );
    expect(agent.parameters).toEqual({ body: { example: 'One line\nAnother' } });
    expect([(await run({ values: { body: 'a\nb\nc' } })).reason, site.done]).toEqual([undefined, ['3abc']]);
  });

  test('whose mask fills in the rest of a value has all of that recorded', async () => {
    const { agent } = await teach(
      `<input aria-label=Code oninput="value = value.padEnd(4, 0)">${saving(1)}`,
      async (page) => {
        await page.fill('input', '12');
        await page.click('button', { trial: true });
        await page.click('button');
      },
    );
    expect(agent.parameters).toEqual({ code: { example: '1200' } });
  });

  test('whose Next has its name on a wrapper is paged, but not from a dialog', async () => {
    const { run, site } = await teach(
      `<table><thead><tr><th>Name<th></thead><tbody id=rows></table>
        <ul class=pagination><li title="Next Page"><button id=on onclick=draw(at+1)><i role=img aria-label=right></i></button></ul>
        <div role=dialog id=d hidden style="position:fixed;inset:0;background:white"><div><h2 id=h></h2>${saving('h.textContent')}</div></div><script>
        draw = (to) => {
          on.disabled = (at = to) === 2;
          rows.innerHTML = [['Ann', 'Bob'], ['Dee', 'Eve'], ['Flo', 'Gus']][at].map((name) => '<tr><td>' + name + '<td><a href=#>Edit</a>').join('');
        };
        rows.onclick = ({ target }) => { h.textContent = 'Edit ' + target.closest('tr').cells[0].textContent; d.hidden = false };
        on.parentElement.insertAdjacentHTML('beforebegin', '<li><button onclick=draw(at-1)>Previous</button>');
        draw(0)</script>`,
      async (page) => {
        for (const selector of ['#on', 'tr:has-text("Dee") a', 'text=Save']) await page.click(selector);
      },
      { ...SAVED, parameters: { name: 'Dee' } },
    );
    for (const name of ['Bob', 'Gus'])
      expect([(await run({ values: { name } })).reason, site.done]).toEqual([undefined, [`Edit ${name}`]]);
  });
});
