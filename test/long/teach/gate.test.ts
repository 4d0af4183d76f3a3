import { hash, randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { redact } from '../../../src/redact/index.ts';
import { ANYWHERE, openContext } from '../../../src/teach/browser/context.ts';
import { withBrowser } from '../../../src/teach/browser/launch.ts';
import { captureResponses } from '../../../src/teach/gate/capture.ts';
import { censor, restore } from '../../../src/teach/gate/censor.ts';
import { Playback } from '../../../src/teach/gate/replay.ts';
import { writeResponses } from '../../../src/teach/gate/responses.ts';
import { perform } from '../../../src/teach/perform/perform.ts';
import { seal } from '../../../src/teach/record/seal.ts';
import { agentFor, newTeacher, openClinic, PASSWORD, SESSION } from '../../teach/clinic.ts';
import { describeWithBrowser } from '../../web/support.ts';

describeWithBrowser('the gate', () => {
  const given = {};
  beforeAll(async () => {
    given.clinic = await openClinic();
    const secrets = { CLINIC_PASSWORD: PASSWORD };
    given.exchanges = await withBrowser({ browser: process.env.SHADOW_TEST_BROWSER }, async (browser) => {
      const captured = await captureResponses(browser);
      await perform((await openContext(browser, ANYWHERE)).context, agentFor(given.clinic), { secrets });
      return censor(captured, secrets, redact, ['Rex', 'Large', PASSWORD]);
    });
  });
  afterAll(() => given.clinic.close());

  function taught(edit = () => undefined, secrets = undefined) {
    const user = newTeacher(secrets);
    const responses = writeResponses(join(user.folder, 'recording.json'), given.exchanges);
    const agent = { ...agentFor(given.clinic), responses };
    edit(agent);
    user.saveAgent(agent);
    return user;
  }

  test('responses hold neither the password nor the session, though the site repeated both', () => {
    const kept = JSON.stringify(given.exchanges);
    expect(kept).toContain('Booked for Rex');
    for (const secret of ['made-up', SESSION]) expect(kept).not.toContain(secret);
  });

  test('passes on recorded responses, with no secret and no request to the site', async () => {
    const [user, before] = [taught(undefined, {}), given.clinic.requests];
    expect(await user.teachJson('gate', 'agent.yaml')).toMatchObject({
      ok: true,
      collected: { ticket: 'T1' },
    });
    expect(given.clinic.requests).toBe(before);
    const unset = await user.teachJson('run', 'agent.yaml');
    expect(unset.reason).toMatch(/not in the environment: CLINIC_PASSWORD/);
    expect(user.json('verify').ok).toBe(true);
  });

  test.each([
    ['never appears', /did not appear/, (agent) => Object.assign(agent.invariants, { outcome: 'Cancelled' })],
    ['was there before', /there already/, (agent) => Object.assign(agent.invariants, { outcome: 'Book' })],
    ['answers a form that is no longer filled', /without "Rex"/, (agent) => agent.steps.splice(2, 1)],
    ['is not reached by the steps', /did not appear/, (agent) => agent.steps.splice(4)],
    [
      'is only visited',
      /"Rex" was never submitted/,
      (agent) => agent.steps.splice(4, 1, { action: 'navigate', url: `${agent.url}book?done=1` }),
    ],
  ])('fails if the outcome %s, and the agent cannot run', async (_, reason, edit) => {
    const user = taught(edit);
    const verdict = await user.teachJson('gate', 'agent.yaml', '--timeout', '3');
    expect(verdict).toMatchObject({ ok: false, reason: expect.stringMatching(reason) });
    expect((await user.teachJson('run', 'agent.yaml')).reason).toMatch(/failed the gate/);
  });

  test.each([
    ['says that it writes', { effect: { writes: true } }],
    ['does not say so', { effect: { navigates: true } }],
  ])('fails a step that writes, %s, and is no commit', async (_, more) => {
    const user = taught(({ steps }) => Object.assign(steps[4], { commit: undefined, ...more }));
    for (const where of [[], ['--url', given.clinic.url]])
      expect((await user.teachJson('gate', 'agent.yaml', ...where)).reason).toMatch(
        /step 5 sends the site a write/,
      );
    const marked = taught(({ steps }) => Object.assign(steps[4], { commit: undefined, repeatable: true }));
    expect(await marked.teachJson('gate', 'agent.yaml')).toMatchObject({ ok: true });
  });

  test('refuses a row whose value may be in any cell', async () => {
    const user = taught(({ steps }) => Object.assign(steps[4].target, { row: '{pet}' }));
    expect((await user.teachJson('gate', 'agent.yaml')).reason).toMatch(/which cell of a row holds \{pet\}/);
  });

  test('run and scale refuse an agent with no receipt, an edited one, and a forged receipt', async () => {
    const [user, before] = [taught(), given.clinic.requests];
    const path = join(user.folder, 'agent.yaml');
    user.save('rows.csv', 'pet,size\nAda,Small\n');
    async function expectRefusal(cause) {
      for (const command of [['run'], ['scale', '--rows', 'rows.csv']])
        expect(await user.teach(...command, 'agent.yaml')).toMatchObject({
          status: 1,
          stderr: expect.stringMatching(cause),
        });
    }
    await expectRefusal(/has not passed the gate/);
    await user.teach('gate', 'agent.yaml');
    appendFileSync(path, '# edited\n');
    await expectRefusal(/edited after it passed/);
    const edited = hash('sha256', readFileSync(path));
    user.tamper(
      `UPDATE events SET extensions = json_set(extensions, '$.hash', '${edited}') WHERE type = 'teach.gate'`,
    );
    await expectRefusal(/changed|tamper|not the one/);
    expect(given.clinic.requests).toBe(before);
  });

  test.each([
    ['responses', /--url/, (agent) => delete agent.responses],
    ['an outcome', /--outcome/, (agent) => delete agent.invariants.outcome],
    ['its own responses', /synthesize/, (agent) => Object.assign(agent.responses, { sha256: '0' })],
  ])('an agent without %s is told what to do', async (_, hint, edit) => {
    expect((await taught(edit).teachJson('gate', 'agent.yaml')).hint).toMatch(hint);
  });
});

const exchange = (method, path, body, type = 'text/html') => ({
  method,
  url: `http://site.test${path}`,
  status: 200,
  credentials: [],
  carried: [],
  headers: [{ name: 'Content-Type', value: type }],
  body,
});

test('a page reads as it did before a write until that write is made, and a write is answered once', () => {
  const playback = new Playback(
    [
      exchange('GET', '/list?at=1', 'empty'),
      exchange('POST', '/add', 'added'),
      exchange('GET', '/list?at=2', 'full'),
    ],
    [],
  );
  const ask = (method, path) => playback.answer(exchange(method, path))?.body;
  expect([ask('GET', '/list?at=8'), ask('GET', '/list?at=9')]).toEqual(['empty', 'empty']);
  expect([ask('POST', '/add'), ask('GET', '/list?at=9'), ask('POST', '/add')]).toEqual([
    'added',
    'full',
    undefined,
  ]);
  expect(playback.strays).toEqual(['no response was recorded for POST http://site.test/add']);
});

test('a write may go to an id that the page made up, but not to another record of the site', () => {
  const [shown, other, fresh] = [randomUUID(), randomUUID(), randomUUID()];
  const playback = new Playback(
    [exchange('GET', '/', other), exchange('PUT', `/items/${shown}`, 'saved')],
    [],
  );
  const put = (id) => playback.answer(exchange('PUT', `/items/${id}`))?.body;
  expect([put(other), put(fresh)]).toEqual([undefined, 'saved']);
});

test.each([
  ['a form', (a, b) => `from=${a}&to=${b}&token=${randomUUID()}`],
  ['JSON', (a, b) => JSON.stringify({ id: randomUUID(), trip: [{ from: a, to: b }] })],
  [
    'parts',
    (a, b) =>
      `${Object.entries({ from: a, to: b })
        .map(([name, value]) => `--x\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n`)
        .join('')}--x--`,
  ],
])('two typed texts, or two choices, may not change places in %s', (_, bodyOf) => {
  const page = exchange('GET', '/', '<select><option value=OSL>Oslo<option value="FCO">Rome</select>');
  for (const [a, b] of [
    ['Ann', 'Bob'],
    ['OSL', 'FCO'],
  ]) {
    const post = (...values) => ({ ...exchange('POST', '/', ''), postData: bodyOf(...values) });
    const kept = censor([page, post(a, b)], {}, redact, ['Ann', 'Bob']);
    const faultOf = (...values) => {
      const playback = new Playback(kept, []);
      playback.answer(post(...values));
      return playback.misplaced;
    };
    expect([faultOf(a, b), faultOf(a, 'Cy')]).toEqual([undefined, undefined]);
    expect(faultOf(b, a)).toMatch(new RegExp(`"${a}" as .*to, where the demonstration sent it as .*from`));
  }
});

test('a secret is taken out in whatever common encoding a site repeats it', () => {
  for (const secret of [PASSWORD, 'made?>up~ü?ÿ', '4711']) {
    const bytes = Buffer.from(secret);
    const each = (spell) => [...secret].map((sign) => spell(sign.codePointAt(0))).join('');
    const inside =
      secret.length < 6 ? [secret] : ['', 'a:', 'an:', 'dana:', '{"p":"'].map((lead) => `${lead}${secret}"}`);
    const echoes = [
      ...inside.flatMap((text) => [btoa(text), Buffer.from(text).toString('base64url')]),
      encodeURIComponent(bytes.toString('base64')),
      btoa(encodeURIComponent(secret)),
      bytes.toString('hex'),
      bytes.toString('hex').toUpperCase().replace(/../g, '%$&'),
      each((point) => `&#${point};`),
      each((point) => `&#x${point.toString(16)};`),
      each((point) => `\\u${point.toString(16).padStart(4, '0')}`),
      hash('sha256', secret),
      hash('md5', secret),
    ];
    const steps = [{ action: 'type', kind: 'password', value: secret, effect: { shows: echoes } }];
    const captured = [exchange('GET', '/', echoes.join(' '))];
    const kept = JSON.stringify(seal('http://site.test/', { steps, hosts: [], captured }, (text) => text));
    expect(echoes.filter((echo) => kept.includes(JSON.stringify(echo).slice(1, -1)))).toEqual([]);
  }
});

test('of the cookies, only the name of a form token is kept', () => {
  const page = { ...exchange('GET', '/', ''), credentials: [`sid=${SESSION}; XSRF-TOKEN=${SESSION}`] };
  expect(censor([page], {}, redact, [])[0].headers.slice(1)).toEqual([
    { name: 'Set-Cookie', value: 'XSRF-TOKEN=REDACTED; Path=/' },
  ]);
});

test('a text of several lines is known in a JSON request', () => {
  const note = 'two\nlines';
  const sent = { ...exchange('POST', '/', ''), postData: JSON.stringify({ note }) };
  expect(censor([sent], {}, redact, [note])[0].carried).toEqual([note]);
});

test('redacted scripts and JSON still parse, and a script that checks the password accepts a stand-in', () => {
  const key = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(0, 36)].join('_');
  const code = `var suppressKeyPress=!0,k="${key}";(given)=>given===${JSON.stringify(PASSWORD)}`;
  const kept = censor(
    [
      exchange('GET', '/a.js', code, 'text/javascript'),
      exchange('GET', '/me', '[{"password":123456,"name":"Ann"}]', 'application/json'),
      exchange(
        'GET',
        '/',
        `<meta name="csrf-token" content="${SESSION}"><a href="/out?t=${SESSION}">Out</a>`,
      ),
    ],
    { PASSWORD },
    redact,
    [],
  );
  for (const secret of [key, 'made-up', '123456', SESSION])
    expect(JSON.stringify(kept)).not.toContain(secret);
  expect(JSON.parse(kept[1].body)[0].name).toBe('Ann');
  const accepts = new Script(restore(kept, { PASSWORD: 'stand-in' })[0].body).runInNewContext();
  expect([accepts('stand-in'), accepts('other')]).toEqual([true, false]);
});
