// Whole tasks through the built command, shown with a person's mistakes.
import { expect, test } from 'vitest';
import { openSite } from '../../teach/classroom.ts';
import { newTeacher } from '../../teach/clinic.ts';
import { openCustomers } from '../../teach/customers.ts';
import { startRecording } from '../../teach/demonstrator.ts';
import { describeWithBrowser } from '../../web/support.ts';

/** Each act is a selector to click, one and a text to type, or words to wait for. */
async function taught(site, acts, ...options) {
  const user = newTeacher();
  const { page, child, done } = await startRecording(user, site.url);
  for (const act of acts) {
    if (typeof act === 'string') await page.getByText(act).waitFor();
    else await (act[1] ? page.fill(...act) : page.click(...act));
  }
  child.kill('SIGINT');
  await done;
  const { agent, warnings } = await user.teachJson('synthesize', 'recording.json', ...options);
  expect(await user.teachJson('gate', 'agent.yaml')).toMatchObject({ ok: true });
  site.done.length = 0;
  async function scale(rows) {
    user.save('rows.csv', rows);

    const { results } = await user.teachJson('scale', 'agent.yaml', '--rows', 'rows.csv');
    return results.map(({ status }) => status).join(' ');
  }
  return { user, agent, warnings, scale };
}

const SIGN_UP = `<form id=f onsubmit="send(); return false">
  <div><label for=n>氏名</label><input id=n><small id=e></small></div><div><label for=m>メール</label><input id=m></div>
  <div><label for=c>都市</label><input id=c role=combobox oninput="city = ''; setTimeout(suggest, 200)">
    <ul id=o role=listbox onclick="city = c.value = event.target.textContent; o.innerHTML = ''"></ul></div>
  <div><span id=l>プラン</span><button type=button id=b role=combobox aria-labelledby=l onclick="q.hidden = false">選択</button>
    <div id=q hidden role=listbox onclick="b.textContent = event.target.textContent; hidden = true"><div role=option aria-label=毎月払う>月額</div><div role=option aria-label=毎年払う>年額</div></div></div>
  <button>登録する</button></form><p id=r></p><script>
  suggest = () => o.innerHTML = ['Tokyo', 'Kyoto', 'Kyotango'].filter((name) => name.startsWith(c.value)).map((name) => '<li role=option>' + name).join('');
  async function send() {
    if (e.textContent = n.value && m.value.includes('@') ? '' : '氏名とメールは必須です') return;
    await did(JSON.stringify({ name: n.value, mail: m.value, city, plan: b.textContent }));
    r.textContent = n.value === '重複' ? '登録完了できませんでした' : '登録完了';
  }</script>`;

describeWithBrowser('a single-page application', () => {
  test('has its row found on any page unless another has a namesake, its own kind of list set, and its refusal understood', async () => {
    const site = await openCustomers();
    const { scale } = await taught(
      site,
      [
        'Seite 1',
        ['text=Weiter'],
        ['tr:has-text("Fuchs") button'],
        ['#phone', '030123'],
        ['#plan'],
        ['li:text("Premium")'],
        ['text=Speichern'],
        'Änderung gespeichert',
        '030123',
      ],
      ...['-i', 'Tarif ändern', '--outcome', 'Änderung gespeichert'],
      ...['name=Fuchs', 'telefon=030123', 'tarif=Premium'].flatMap((pair) => ['--param', pair]),
    );
    const rows =
      'name;telefon;tarif\nAdler;101;Basis\nGroß;102;Premium\nKoch;103;Komfort\nHahn;keins;Basis\nNiemand;104;Basis\nDietz;105;Basis\n';
    expect(await scale(rows)).toBe('done done done uncertain escalated escalated');
    expect(site.changed().map(String)).toEqual([
      'Adler,Basis,101',
      'Fuchs,Premium,030123',
      'Groß,Premium,102',
      'Koch,Komfort,103',
    ]);
  });

  test('is taught without the mistake that its form refused, and with each choice as a parameter', async () => {
    const site = await openSite(SIGN_UP);
    const { agent, scale } = await taught(
      site,
      [
        ['#m', 'taro'],
        ['#n', '太郎'],
        ['text=登録する'],
        ['#m', 'taro@example.jp'],
        ['#c', 'Tok'],
        ['li'],
        ['#b'],
        ['text=年額'],
        ['text=登録する'],
        '登録完了',
      ],
      ...['-i', '会員を登録する'],
    );
    expect(Object.keys(agent.parameters)).toEqual(['氏名', 'メール', '都市', 'プラン']);
    expect(
      await scale('氏名,メール,都市,プラン\n花子,h@example.jp,Kyoto,月額\n重複,j@example.jp,Tokyo,年額\n'),
    ).toBe('done uncertain');
    expect(site.done.map((body) => JSON.parse(body))).toContainEqual({
      name: '花子',
      mail: 'h@example.jp',
      city: 'Kyoto',
      plan: '月額',
    });
  });

  test('does not have the Next of a form in several parts taken for that of a list', async () => {
    const site =
      await openSite(`<div id=pane><label>Name <input></label></div><button onclick="pane.innerHTML = rooms">Next</button>
      <script>rooms = '<table><tr><th>Room<th><tr><td>Oak<td><button onclick=did(1);this.after("Taken")>Take</button></table>'</script>`);
    const { agent } = await taught(
      site,
      [['input', 'Ann'], ['text=Next'], ['text=Take']],
      '-i',
      'Take a room',
    );
    expect(agent.steps.map(({ target, pager }) => pager ?? target.name)).toEqual(['Name', 'Next', 'Take']);
  });

  test('has a search by POST repeated, so that a dry run passes it and a row that it misses is in no doubt', async () => {
    const site = await openSite({
      '/': '<form method=post action=/found><input aria-label=Name name=who><button>Search</button></form>',
      '/found': (_request, _response, body) =>
        body === 'who=Nobody'
          ? 'None'
          : `<button onclick="did('sent'); this.after('Reminded')">Remind</button>`,
    });
    const acts = [['input', 'Ann'], ['text=Search'], ['text=Remind']];
    const { user, warnings, scale } = await taught(site, acts, '-i', 'Remind', '--outcome', 'Reminded');
    expect(warnings).toEqual([expect.stringMatching(/^step 2.*taken for a search/)]);
    const { step } = await user.teachJson('run', 'agent.yaml', '--dry-run');
    expect([step, site.done]).toEqual([3, ['who=Ann']]);
    expect(await scale('name\nBo\nNobody\n')).toBe('done escalated');
  });

  test.each([
    ['Item', ['item', 'expiry_date']],
    ['Card number', []],
  ])('has an expiry date kept secret only beside a card: %s', async (label, parameters) => {
    const site = await openSite(`<input id=a aria-label="${label}"><input id=b aria-label="Expiry date">
      <button onclick="did(1); this.after('Non-food entry saved')">Save</button>`);
    const acts = [['#a', '400123'], ['#b', '05/29'], ['button']];
    const { agent } = await taught(site, acts, '-i', 'Enter it', '--outcome', 'entry saved');
    expect(Object.keys(agent.parameters)).toEqual(parameters);
  });

  test('fails the gate once two of its fields have changed places', async () => {
    const site = await openSite(`<input id=a aria-label=From><input id=b aria-label=To>
      <button onclick="did(JSON.stringify({ from: a.value, to: b.value })); this.after('Booked')">Book</button>`);
    const { user, agent } = await taught(site, [['#a', 'Oslo'], ['#b', 'Rome'], ['button']], '-i', 'Book');
    const [from, to] = agent.steps;
    [from.value, to.value] = [to.value, from.value];
    user.saveAgent(agent);
    expect((await user.teachJson('gate', 'agent.yaml')).reason).toMatch(/"Oslo" as to, where .* as from/);
  });
});
