import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { classroom } from '../../teach/classroom.ts';
import { describeWithBrowser } from '../../web/support.ts';

const PAGES = [['Ann', 'Bob', 'Cy'], ['Dee', 'Eve', 'Flo'], ['Bob']];
const HEAD = '<thead><tr><th>Name<th></thead>';
const rowsOf = (names = []) =>
  names
    .map((name) => `<tr><td>${name}<td><button onclick="did('${name}'); out.append('Paid')">Pay</button>`)
    .join('');
const numberIn = (url) => Number(url.split('=')[1] ?? 1);

/** Each page is a document, and `barOf` draws what leads to the others. */
const served = (barOf) => ({
  '/': ({ url }) =>
    `<input aria-label=Note><table>${HEAD}${rowsOf(PAGES[numberIn(url) - 1])}</table>${barOf(numberIn(url))}<p id=out>`,
});

/** A script fetches the rows, and says so meanwhile. */
const fetched = (bar, draw = 'rows.innerHTML = html') => ({
  '/': `<table>${HEAD}<tbody id=rows></table>${bar}<p id=out></p><script>at = 0;
    async function turn(by) {
      const kept = rows.innerHTML;
      rows.innerHTML = '<tr><td>Loading';
      const html = await (await fetch('/rows?page=' + (at += by))).text();
      ${draw};
    }
    turn(1)</script>`,
  '/rows': ({ url }, response) => response.end(rowsOf(PAGES[numberIn(url) - 1])),
});

const BUTTONS = '<button onclick=turn(-1)>Previous</button><button id=on onclick=turn(1)>Next</button>';
const BAR = `<div class=pagination>${BUTTONS}</div>`;
const onlyNext = (at) => (at < 3 ? `<a href=?page=${at + 1}>Next</a>` : '');
const numbers = (at) =>
  `<p class=paginator>${[1, 2, 3].map((to) => (to === at ? to : `<a href=?page=${to}>${to}</a>`)).join(' ')}</p>`;
const NAMESAKE = { commits: 0, reason: 'a row on page 1 matches, and so does one on page 3' };

describeWithBrowser('a list of several pages', () => {
  const teach = classroom();
  const payAnn = (pages, before = () => undefined) =>
    teach(
      pages,
      async (page) => {
        await before(page);
        await page.click('tr:has-text("Ann") button');
      },
      { parameters: { name: 'Ann' }, outcome: 'Paid' },
    );

  test.each([
    ['a lone link', served(onlyNext)],
    ['numbers', served(numbers)],
    ['buttons that are never disabled', fetched(BAR)],
    ['buttons beside a count of rows', fetched(`<div>1–3 of 7 ${BUTTONS}</div>`)],
    ['Load more', fetched('<button onclick=turn(1)>Load more</button>', 'rows.innerHTML = kept + html')],
  ])('turned by %s is read to its end, though the task was shown on its first page', async (_, pages) => {
    const { run, site } = await payAnn(pages);
    expect(await run({ values: { name: 'Bob' } })).toMatchObject(NAMESAKE);
    expect(await run({ values: { name: 'Cy' } })).toMatchObject({ status: 'done' });
    expect(site.done).toEqual(['Cy']);
  });

  test('is not taken to end at a page whose rows lack the control', async () => {
    const { run, site } = await payAnn(served(numbers));
    const page = site.pages['/'];
    site.pages['/'] = (request) =>
      numberIn(request.url) === 2 ? page(request).replaceAll('>Pay<', '>Undo<') : page(request);
    expect(await run({ values: { name: 'Bob' } })).toMatchObject(NAMESAKE);
    expect(await run()).toMatchObject({ status: 'done' });
  });

  test('is read to its end where the value is the name of a link', async () => {
    const { run } = await teach(
      {
        '/': ({ url }) =>
          `<ul>${PAGES[numberIn(url) - 1].map((name) => `<li><a href=/paid>${name}</a>`).join('')}</ul>${onlyNext(numberIn(url))}`,
        '/paid': 'Paid',
      },
      (page) => page.click('text=Ann'),
      { parameters: { name: 'Ann' }, outcome: 'Paid' },
    );
    expect(await run({ values: { name: 'Bob' } })).toMatchObject(NAMESAKE);
    expect(await run({ values: { name: 'Cy' } })).toMatchObject({ status: 'done' });
  });

  test('is not taken to end at a page that is slow or fails', async () => {
    const { run, site } = await payAnn(fetched(BAR));
    const rows = site.pages['/rows'];
    site.pages['/rows'] = (request, response) =>
      sleep(numberIn(request.url) === 3 ? 3000 : 0).then(() => rows(request, response));
    expect(await run({ values: { name: 'Bob' } })).toMatchObject(NAMESAKE);
    site.pages['/rows'] = (request, response) =>
      numberIn(request.url) === 3 ? response.writeHead(500).end() : rows(request, response);
    const { reason } = await run({ values: { name: 'Bob' } });
    expect([reason, site.done]).toEqual(['page 3 of the list did not come', []]);
  });

  test('has no Next clicked that may be a form’s, until the step names it or its value is unique', async () => {
    const { run, agent } = await payAnn(fetched(BUTTONS));
    expect(await run()).toMatchObject({ commits: 0, reason: expect.stringContaining('go on after "Next"') });
    agent.steps[0].pager = { role: 'button', name: 'Next' };
    expect(await run({ values: { name: 'Bob' } })).toMatchObject(NAMESAKE);
    expect(await run()).toMatchObject({ status: 'done' });
    Object.assign(agent.steps[0], { pager: undefined, unique: true });
    expect(await run()).toMatchObject({ status: 'done' });
  });

  test.each([undefined, { role: 'link', name: 'Next page' }])(
    'has neither Next nor Previous of a form beside it clicked, where its own are missing (pager %j)',
    async (pager) => {
      const form =
        '<form method=post action=/order><button name=back>Previous</button><button name=on>Next</button></form>';
      const { run, site, agent } = await payAnn(served((at) => onlyNext(at).replace('Next', 'Next page')));
      const page = site.pages['/'];
      site.pages['/'] = (request) => `<section>${page(request)}</section>${form}`;
      agent.steps[0].pager = pager;
      const result = await run({ values: { name: 'Cy' } });
      expect([result.reason, site.done]).toEqual([undefined, ['Cy']]);
    },
  );

  test.each([
    [
      'a script’s button on its last page',
      (at) => onlyNext(at) || `<button onclick="did('order')">Next</button>`,
    ],
    ['a wizard’s button', () => `<p>Page 1 of 2 <button onclick="did('order')">Next</button></p>`],
    ['a wizard’s pager', () => `<div class="pager wizard"><a href=# onclick="did('order')">Next</a></div>`],
    ['a link that posts', () => `<a href=/ data-method=post onclick="did('order')">Next</a>`],
    [
      'a form that a script sends',
      () => `<form onsubmit="did('order')">Page 1 of 2 <button>Next</button></form>`,
    ],
  ])('stops the run, unclicked, at %s', async (_, barOf) => {
    const { run, site } = await payAnn(served(barOf));
    expect([(await run()).reason, site.done]).toEqual([expect.stringContaining('go on after "Next"'), []]);
  });

  test('is not submitted once turning its pages has emptied a field', async () => {
    const { run } = await payAnn(served(numbers), (page) => page.fill('input', 'urgent'));
    expect(await run()).toMatchObject({ commits: 0, reason: expect.stringContaining('not the same') });
  });
});
