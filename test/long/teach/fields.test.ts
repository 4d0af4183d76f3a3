// Ordinary fields respell or take away what is typed as they are left. None of them may stop a run.
import { expect, test } from 'vitest';
import { classroom } from '../../teach/classroom.ts';
import { describeWithBrowser } from '../../web/support.ts';

const SAVE = `<input type=checkbox aria-label=Paid><button onclick="did(f.value + c.textContent); this.after('Saved')">Save</button><p id=c></p>`;
const money = (locale, currency) =>
  `value = (+value).toLocaleString('${locale}', { style: 'currency', currency: '${currency}' })`;

/** What the field does as it is left, what is typed, and what the form then sends. */
const FIELDS = [
  [
    'a telephone mask',
    "value = value.slice(-10).replace(/(...)(...)/, '($1) $2-')",
    '+15551234567',
    '(555) 123-4567',
  ],
  ['a country code', "value = value.replace('+44 ', '0')", '+44 20 7946 0958', '020 7946 0958'],
  ['dollars', money('en-US', 'USD'), '.5', '$0.50'],
  ['crowns', money('sv-SE', 'SEK'), '-1200.5', '−1\u00a0200,50\u00a0kr'],
  ['rupees', money('en-IN', 'INR'), '120000', '₹1,20,000.00'],
  ['upper case', 'value = value.toUpperCase()', 'Hauptstraße', 'HAUPTSTRASSE'],
  ['an address', 'value = value.toUpperCase()', 'Flat 3B, 12 High St', 'FLAT 3B, 12 HIGH ST'],
  ['an abbreviation', "value = value.replace('Street', 'St')", 'High Street', 'High St'],
  ['an account', "value = value.replace(/.{4}(?=.)/g, '$& ')", 'XX00TEST12345678', 'XX00 TEST 1234 5678'],
  ['a number plate', "value = value.replace(/\\d/, '-$&')", 'AB123', 'AB-123'],
  ['a duration', "value = Math.floor(value) + ':' + (value % 1) * 60", '1.5', '1:30'],
  [
    'a date',
    "value = new Date(value + 'T09:00').toString().slice(0, 21)",
    '2030-03-04',
    'Mon Mar 04 2030 09:00',
  ],
  ['tags', "c.append(value.replace(',', ' ')); value = ''", 'red,green', 'red green'],
];

describeWithBrowser('a field', () => {
  const teach = classroom();

  test.each(FIELDS)('with %s is sent as it respells itself', async (_, leaving, typed, sent) => {
    for (const leave of [
      (page) => page.hover('button'),
      (page) => page.click('[type=checkbox]'),
      (page) => page.keyboard.press('Tab'),
    ]) {
      const { run, site } = await teach(
        `<input id=f aria-label=Entry onblur="${leaving}">${SAVE}`,
        async (page) => {
          await page.fill('#f', typed);
          await leave(page);
          await page.click('button');
        },
        { outcome: 'Saved' },
      );
      expect([(await run()).reason, site.done]).toEqual([undefined, [sent]]);
    }
  });

  test.each([
    ['value.toUpperCase()', { 'Acme Ltd': 'ACME LTD' }],
    ["'+1 ' + value.slice(-7).replace(/.../, '($&) ')", { 5551234: '+1 (555) 1234', 45551234: undefined }],
    [
      "'$' + Number(value.replace(/\\D/g, '')).toLocaleString('en')",
      { 1200: '$1,200', 1.234: undefined, '007': undefined },
    ],
  ])('that becomes %s as it is typed in may add to a value, but not drop from it', async (typing, sent) => {
    const { run, fail, site } = await teach(
      `<input id=f aria-label=Entry oninput="value = ${typing}">${SAVE}`,
      async (page) => {
        await page.fill('#f', '9876543');
        await page.click('button');
      },
      { outcome: 'Saved' },
    );
    for (const [entry, shown] of Object.entries(sent)) {
      const { reason } = await (shown ? run : fail)({ values: { entry } });
      expect([reason, site.done]).toEqual(
        shown ? [undefined, [shown]] : ['the field does not hold what was typed', []],
      );
    }
  });

  test.each([
    ['cleared', "''"],
    ['filled in', "'Ann Lee'"],
  ])('that searches may be %s as a result is clicked', async (_, left) => {
    const { run, site } = await teach(
      `<input id=f aria-label=Search oninput="r.hidden = false" onblur="value = ${left}">
        <a id=r href=# hidden onclick="c.append('!')">Ann Lee</a>${SAVE}`,
      async (page) => {
        await page.fill('#f', '1042');
        for (const selector of ['a', 'button']) await page.click(selector);
      },
      { outcome: 'Saved' },
    );
    expect([(await run()).reason, site.done.length]).toEqual([undefined, 1]);
  });

  test('that adds to a list, and is not cleared, is not taken for the one that edits an item', async () => {
    const { run, site } = await teach(
      `<input id=f placeholder=New><ul><li id=l></ul><script>
        f.oninput = () => { isBusy = true; requestAnimationFrame(() => (isBusy = false)) };
        onkeydown = ({ key, target }) => {
          if (key !== 'Enter' || isBusy) return;
          did((target === f ? 'add ' : 'edit ') + (l.textContent = target.value));
          if (!window.keeps) f.value = '';
        };
        l.ondblclick = () => setTimeout(() => (l.innerHTML = '<input value="' + l.textContent + '">'), 300)</script>`,
      async (page) => {
        await page.locator('#f').pressSequentially('milk\n', { delay: 100 });
        await page.dblclick('li');
        await page.fill('li input', 'bread');
        await page.keyboard.press('Enter');
      },
      { outcome: 'bread' },
    );
    site.pages['/'] += '<script>keeps = true</script>';
    expect([(await run()).reason, site.done]).toEqual([undefined, ['add milk', 'edit bread']]);
  });

  test.each([
    ['drops', '', 'Atlantis'],
    ['takes back', 'Norway', 'Atlantis'],
  ])('that %s words it does not know stops the run', async (_, former, unknown) => {
    const { fail, site } = await teach(
      `<input id=f aria-label=Land value="${former}" onblur="if (value !== 'Mali') value = defaultValue">${SAVE}`,
      async (page) => {
        await page.fill('#f', 'Mali');
        await page.click('button');
      },
      { outcome: 'Saved' },
    );
    const { reason } = await fail({ values: { land: unknown } });
    expect([reason, site.done]).toEqual(['the page changed the field "Land"', []]);
  });
});
