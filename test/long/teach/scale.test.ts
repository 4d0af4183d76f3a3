import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { openShadow } from '../../../src/index.ts';
import { sketchOf } from '../../../src/teach/run/spelling.ts';
import { openSite } from '../../teach/classroom.ts';
import { agentFor, gatedTeacher, newTeacher, openClinic } from '../../teach/clinic.ts';
import { describeWithBrowser } from '../../web/support.ts';

const SCALE = ['scale', 'agent.yaml', '--rows', 'rows.csv'];
/** The page offers the size Huge, and stops a run that chooses it. */
const NO_ROOM = `<script>document.querySelector('select')?.add(new Option('Huge'));
  onchange = ({ target }) => target.value === 'Huge' && alert('No room')</script>`;
const sheet = (...pets) => `pet,size\n${pets.map((pet) => `${pet},Small\n`).join('')}`;

/** Linux only. A process that has ended has no environment. */
function processesOf({ folder }) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, 'latin1').includes(`HOME=${folder}\0`);
    } catch {
      return false;
    }
  });
}

describeWithBrowser('running a taught agent', () => {
  const given = {};
  beforeAll(async () => {
    given.clinic = await openClinic();
    given.gated = await gatedTeacher(given.clinic);
  });
  beforeEach(() => {
    Object.assign(given.clinic, { bookings: [], banner: '' });
    given.user = newTeacher();
    cpSync(given.gated.home, given.user.home, { recursive: true });
    given.user.saveAgent(agentFor(given.clinic));
  });
  afterAll(() => given.clinic.close());

  test('a run is recorded, a dry one submits nothing, and a failed one says where and leaks no secret', async () => {
    const { clinic, user } = given;
    const ada = ['run', 'agent.yaml', '--set', 'pet=Ada'];
    const run = (size, ...args) => user.teachJson(...ada, '--set', `size=${size}`, ...args);
    expect((await user.teachJson(...ada)).reason).toMatch(/needs size/);
    expect(await run('Large', '--dry-run')).toMatchObject({ ok: true, status: 'stopped', step: 5 });
    clinic.banner = NO_ROOM;
    const failed = await run('Huge');
    expect(failed).toMatchObject({ ok: false, status: 'escalated', step: 4 });
    expect(existsSync(failed.screenshot)).toBe(true);
    expect(clinic.bookings).toEqual([]);
    const tracker = await openClinic();
    clinic.banner = `<script src="${tracker.url}"></script>`;
    const done = await run('Large').finally(tracker.close);
    expect(tracker.requests).toBe(0);
    expect(done).toMatchObject({ status: 'done', collected: { ticket: 'T1' }, refused: [tracker.host] });
    expect(clinic.bookings).toEqual([{ pet: 'Ada', size: 'Large' }]);
    expect(user.json('teach', 'runs').map(({ status }) => status)).toEqual(['done', 'escalated', 'stopped']);
    expect(user.run('teach', 'runs', done.id.slice(0, 6)).stdout).toContain('5. click button "Book"');
    expect(user.stored()).not.toContain('made-up');
    expect(user.json('verify').ok).toBe(true);
  });

  test('each row runs once, identical ones too, however the file is sorted or extended later', async () => {
    const { clinic, user } = given;
    user.save('rows.csv', sheet('Ada', '=1+1', 'Ada', '007'));
    expect(await user.teachJson(...SCALE, '--dry-run')).toMatchObject({ ok: true, stopped: 4 });
    expect(await user.teachJson(...SCALE)).toMatchObject({ ok: true, done: 4 });
    user.save(
      'rows.csv',
      '\ufeffNote;Size;PET\r\nx;Small;Bo\r\n;Small;Ada \r\n\r\n;Small;Ada\r\n;Small;=1+1\r\n;Small;7\r\n',
    );
    expect((await user.teach(...SCALE, '-o', 'out.csv')).stdout).toMatch(/5 rows: 5 done.*\n.*4 rows/);
    expect(clinic.pets()).toEqual(['007', '=1+1', 'Ada', 'Ada', 'Bo']);
    const results = parse(readFileSync(join(user.folder, 'out.csv')), { bom: true, columns: true });
    expect(results.map(({ row, pet, status }) => `${row} ${pet} ${status}`)).toEqual(
      ['2 Bo', '3 Ada', '5 Ada', "6 '=1+1", '7 7'].map((start) => `${start} done`),
    );
    expect(results.map(({ ticket }) => ticket).sort()).toEqual(['T1', 'T2', 'T3', 'T4', 'T5']);
    user.save('rows.csv', 'pet\nBo\n');
    expect((await user.teachJson(...SCALE, '--var', 'pet')).code).toBe('CONFLICT');
    user.save('rows.csv', sheet('Bo'));
    await user.teach(...SCALE, '--job', 'february');
    expect(clinic.bookings).toHaveLength(6);
  });

  test('a row that a spreadsheet has respelled is not sent again, and a new one that looks alike is sent', async () => {
    const { clinic, user } = given;
    user.save('rows.csv', sheet('2027-01-02', '2027-03-04'));
    await user.teach(...SCALE);
    user.save('rows.csv', sheet('1/2/2027', '2027-03-04', '2027-04-03'));
    const { ok, results } = await user.teachJson(...SCALE);
    expect([ok, ...results.map(({ status }) => status)]).toEqual([false, 'skipped', 'done', 'done']);
    expect(clinic.pets()).toEqual(['2027-01-02', '2027-03-04', '2027-04-03']);
  });

  test('a sent row with one value corrected waits for a person, and a new row beside it does not', async () => {
    const { clinic, user } = given;
    user.save('rows.csv', sheet('Ada', 'Bo'));
    await user.teach(...SCALE);
    user.save('rows.csv', 'pet,size\nAda,Large\nBo,Small\nCy,Small\n');
    const { results } = await user.teachJson(...SCALE);
    expect(results.map(({ status }) => status)).toEqual(['skipped', 'done', 'done']);
    expect(clinic.pets()).toEqual(['Ada', 'Bo', 'Cy']);
  });

  test('a sent row whose only value was rewritten in its place, or corrected, waits for a person', async () => {
    const { clinic, user } = given;
    const scale = async (...pets) => {
      user.save('rows.csv', ['pet', ...pets].join('\n'));
      const { results } = await user.teachJson(...SCALE, '--var', 'pet');
      return results.map(({ status }) => status).join(' ');
    };
    await scale('Ada', 'Bo', 'Cyril');
    expect(await scale('Max', 'Ada', 'Robert', 'Cyril', 'Eve')).toBe('done done skipped done done');
    expect(await scale('Zoe', 'Cyrill')).toBe('done skipped');
    expect(clinic.pets()).toEqual(['Ada', 'Bo', 'Cyril', 'Eve', 'Max', 'Zoe']);
  });

  test('a row that was sent after a backup is not sent again once that is restored', async () => {
    const { clinic, user } = given;
    user.json('backup', 'monday.db');
    user.save('rows.csv', sheet('Ada'));
    await user.teach(...SCALE, '-o', 'out.csv');
    const shadow = await openShadow({ home: user.home });
    await shadow.restore({ path: join(user.folder, 'monday.db') }).finally(() => shadow.close());
    user.save('rows.csv', sheet('Ada', 'Bo'));
    const { results } = await user.teachJson(...SCALE);
    expect(results.map(({ status }) => status)).toEqual(['skipped', 'done']);
    // On a new machine only the results tell.
    rmSync(join(user.home, 'sent'), { recursive: true });
    expect((await user.teachJson(...SCALE, '-o', 'out.csv')).reason).toMatch(
      /out.csv tells of rows that were sent/,
    );
    expect(clinic.pets()).toEqual(['Ada', 'Bo']);
  });

  test('no row is begun, or left in doubt, while `sent` cannot be written', async () => {
    const { clinic, user } = given;
    const sent = join(user.home, 'sent');
    // Root writes in any folder, but not in a file.
    const block = () => {
      rmSync(sent, { recursive: true, force: true });
      writeFileSync(sent, '');
    };
    const statuses = () => user.json('teach', 'runs').map(({ status }) => status);
    user.save('rows.csv', sheet('Ada'));
    block();
    for (const command of [SCALE, ['run', 'agent.yaml']])
      expect((await user.teach(...command)).stderr).toContain(`cannot write ${sent}`);
    expect(statuses()).toEqual([]);
    rmSync(sent);
    // Now it fails once the row is under way.
    const site = await openSite({
      '/': (_, response) => {
        block();
        response.writeHead(302, { location: clinic.url }).end();
      },
    });
    user.saveAgent({
      ...agentFor(clinic),
      url: site.url,
      invariants: { outcome: 'Booked for {pet}', egress: [clinic.host, new URL(site.url).host] },
    });
    await user.teach('gate', 'agent.yaml', '--url', clinic.url);
    clinic.bookings.length = 0;
    expect((await user.teach(...SCALE)).stderr).toContain(`cannot write ${sent}`);
    expect([statuses(), clinic.pets()]).toEqual([['escalated'], []]);
  });

  test('rows of another file, or of a new one under the same name, are not taken for corrections', async () => {
    const { clinic, user } = given;
    for (const [name, rows] of [
      ['rows.csv', 'Ada,Small\nBo,Small\nCy,Small'],
      ['other.csv', 'Ada,Small\nCy,Large'],
      ['rows.csv', 'Ada,Large'],
      ['rows.csv', 'Ada,Large\nBo,Large'],
    ]) {
      user.save(name, `pet,size\n${rows}\n`);
      expect(await user.teachJson('scale', 'agent.yaml', '--rows', name)).toMatchObject({ ok: true });
    }
    expect(clinic.pets()).toEqual(['Ada', 'Ada', 'Bo', 'Bo', 'Cy', 'Cy']);
  });

  test('neither another task with the same button nor a single run on a test site stands in the way', async () => {
    const [{ clinic, user }, trial] = [given, await openClinic()];
    onTestFinished(trial.close);
    trial.banner = '<script>document.querySelector("h1") && alert("Full")</script>';
    const ada = ['--set', 'pet=Ada', '--set', 'size=Small', '--url', trial.url];
    expect((await user.teachJson('run', 'agent.yaml', ...ada)).status).toBe('uncertain');
    user.save('rows.csv', sheet('Ada'));
    expect(await user.teachJson(...SCALE)).toMatchObject({ ok: true });
    const url = `${clinic.url}grooming`;
    user.saveAgent({ ...agentFor(clinic), name: 'book_grooming', url });
    await user.teach('gate', 'agent.yaml', '--url', url);
    expect(await user.teachJson(...SCALE)).toMatchObject({ ok: true });
    expect(clinic.pets()).toEqual(['Ada', 'Ada', 'Rex']);
  });

  test('a trial that was killed before a commit stands in the way only until it is resumed', async () => {
    const [{ clinic, user }, trial] = [given, await openClinic()];
    onTestFinished(trial.close);
    const onTrial = [...SCALE, '--url', trial.url];
    user.save('rows.csv', sheet('Ada'));
    await user.teach(...onTrial);
    user.save('rows.csv', sheet('Ada', 'Bo'));
    const before = trial.requests;
    trial.banner = '<script>document.forms[0].remove()</script>';
    const { child, done } = user.start(...onTrial, '--timeout', '60');
    await expect.poll(() => trial.requests, { timeout: 30_000 }).toBeGreaterThan(before);
    child.kill('SIGKILL');
    await done;
    expect((await user.teachJson(...SCALE)).code).toBe('CONFLICT');
    trial.banner = '';
    await user.teach(...onTrial);
    await user.teach(...SCALE);
    expect(clinic.pets()).toEqual(['Ada', 'Bo']);
  });

  test('a run on a copy of the site submits to no other host of the real one', async () => {
    const [{ clinic, user }, api] = [given, await openSite('')];
    const copy = await openSite(
      `<form method=post action=${api.url}><input aria-label=Pet name=pet><button>Book</button></form>`,
    );
    const agent = agentFor(clinic);
    agent.invariants.egress.push(new URL(api.url).host);
    user.saveAgent({
      ...agent,
      parameters: { pet: agent.parameters.pet },
      steps: [agent.steps[2], agent.steps[4]],
    });
    const { refused } = await user.teachJson('gate', 'agent.yaml', '--url', copy.url);
    expect([refused, api.done]).toEqual([[`POST ${new URL(api.url).host}`], []]);
  });

  test('no row is sent again under another spelling of the site, another page or name, or after a single run', async () => {
    const { clinic, user } = given;
    await user.teach('run', 'agent.yaml', '--set', 'pet=Ada', '--set', 'size=Small');
    user.save('rows.csv', sheet('Ada', 'Bo'));
    expect((await user.teach(...SCALE)).stdout).toMatch(/Row 2 is .*done.* `teach run` had sent/);
    user.save('rows.csv', sheet('Ada', 'Bo', 'Cy'));
    const respelled = `http://localhost:${new URL(clinic.url).port}/index.html#`;
    expect(await user.teachJson(...SCALE, '--url', respelled)).toMatchObject({ ok: true, done: 3 });
    const refusal = {
      code: 'CONFLICT',
      reason: expect.stringMatching(/sent \d of these rows, as book_visit/),
    };
    expect(await user.teachJson(...SCALE, '--url', `${clinic.url}book`)).toMatchObject(refusal);
    user.saveAgent({ ...agentFor(clinic), name: 'renamed' });
    await user.teach('gate', 'agent.yaml', '--url', clinic.url);
    expect(await user.teachJson(...SCALE)).toMatchObject(refusal);
    expect(clinic.pets()).toEqual(['Ada', 'Bo', 'Cy', 'Rex']);
    expect(await user.teachJson(...SCALE, '--job', 'again')).toMatchObject({ ok: true });
    expect(clinic.bookings).toHaveLength(7);
  });

  test('rows that a test site took go to the real one too, but after a doubt only when a person says so', async () => {
    const [{ clinic, user }, trial] = [given, await openClinic()];
    onTestFinished(trial.close);
    user.save('rows.csv', sheet('Ada'));
    await user.teach(...SCALE, '--url', trial.url);
    expect(await user.teachJson(...SCALE)).toMatchObject({ ok: true });
    user.save('rows.csv', sheet('Refused'));
    await user.teach(...SCALE, '--url', trial.url);
    expect((await user.teachJson(...SCALE)).hint).toMatch(/--job NAME/);
    expect([trial.pets(), clinic.pets()]).toEqual([['Ada', 'Refused'], ['Ada']]);
  });

  test('after a kill no browser is left, and a row that may have gone out waits for a person', async () => {
    const { clinic, user } = given;
    user.save('rows.csv', sheet('Ada', 'Held', 'Bo'));
    const { child, done } = user.start(...SCALE, '--concurrency', '1', '--timeout', '60');
    await once(clinic, 'held');
    expect((await user.teachJson(...SCALE)).reason).toMatch(/another `shadow teach scale`/);
    if (process.platform === 'linux') expect(processesOf(user).length).toBeGreaterThan(1);
    child.kill('SIGKILL');
    await done;
    if (process.platform === 'linux')
      await expect.poll(() => processesOf(user), { timeout: 20_000 }).toEqual([]);

    // Erasing the text of every event must not make a row new again.
    user.json('erase', '--match', 'Held', '--yes');
    const { ok, results } = await user.teachJson(...SCALE);
    expect([ok, ...results.map(({ status }) => status)]).toEqual([false, 'done', 'uncertain', 'done']);
    expect(clinic.pets()).toEqual(['Ada', 'Bo', 'Held']);
    const { id } = results[1];
    expect(user.json('teach', 'runs', '--uncertain')).toMatchObject([{ id }]);
    expect((await user.teachJson('resolve', id, '--submitted')).code).toBe('PERSON_ONLY');
    const shadow = await openShadow({ home: user.home });
    await shadow.teachResolve({ id, submitted: true }).finally(() => shadow.close());
    expect(await user.teachJson(...SCALE)).toMatchObject({ ok: true, done: 3 });
    expect(clinic.bookings).toHaveLength(3);
    expect(user.json('verify').ok).toBe(true);
  });

  test('a repaired agent runs only the rows that submitted nothing, or that a person released', async () => {
    const { clinic, user } = given;
    user.save('rows.csv', 'pet,size\nRefused,Small\nAda,Huge\nBo,Large\n');
    const scale = async () => (await user.teachJson(...SCALE)).results;
    clinic.banner = NO_ROOM;
    const first = await scale();
    expect(first.map(({ status }) => status)).toEqual(['uncertain', 'escalated', 'done']);
    user.save('agent.yaml', `${readFileSync(join(user.folder, 'agent.yaml'))}# repaired\n`);
    await user.teach('gate', 'agent.yaml', '--url', clinic.url);
    user.save('rows.csv', 'pet,size\nRefused,Small\nAda,Small\nBo,Large\n');
    await scale();
    expect(clinic.pets()).toEqual(['Ada', 'Bo', 'Refused', 'Rex']);
    const shadow = await openShadow({ home: user.home });
    await shadow.teachResolve({ id: first[0].id, submitted: false }).finally(() => shadow.close());
    await scale();
    expect(clinic.pets()).toEqual(['Ada', 'Bo', 'Refused', 'Refused', 'Rex']);
  });

  test('an interrupt lets the rows under way finish', async () => {
    const { clinic, user } = given;
    user.save('rows.csv', sheet(...Array.from({ length: 30 }, (_, at) => `Pet ${at}`)));
    const { child, done } = user.start(...SCALE, '--concurrency', '2', '--json');
    await expect.poll(() => clinic.bookings.length, { timeout: 30_000 }).toBeGreaterThan(0);
    child.kill('SIGINT');
    const { length: sent } = await done.then(() => clinic.bookings);
    expect(JSON.parse((await done).stdout)).toMatchObject({ ok: false, done: sent, skipped: 30 - sent });
  });

  test('a fault in the file or the options stops the job before any request', async () => {
    const { clinic, user } = given;
    const before = clinic.requests;
    for (const [rows, cause, ...options] of [
      ['pet\nAda\n', /no column "size"/],
      ['pet,size,Pet \n', /no row below/],
      ['pet,size,pet\nAda,Small,Bo\n', /more than one column "pet"/],
      [`${sheet('Ada')}Lee, Bo,Small\n`, /row 3 .* 3 cells/],
      [Buffer.from(sheet('Ada', 'Zoë'), 'latin1'), /row 3 .* UTF-8/],
      [sheet('Ada'), /no parameter "colour"/, '--var', 'colour'],
      [sheet('Ada'), /no column "Animal"/, '--var', 'pet=Animal'],
      ['Animal\nAda\n', /no column "size"/, '--var', 'pet=Animal'],
      [sheet('Ada'), /leaves out size/, '--var', 'pet'],
      [sheet('4.00638E+12'), /row 2 .* shortened/],
      [sheet('Ada'), /would overwrite rows.csv/, '-o', 'rows.csv'],
    ]) {
      user.save('rows.csv', rows);
      expect((await user.teachJson(...SCALE, ...options)).reason).toMatch(cause);
    }
    expect((await user.teachJson(...SCALE.with(-1, '/dev/stdin'))).reason).toMatch(/is a pipe/);
    expect(clinic.requests).toBe(before);
  });

  test('a column for a field that is no parameter is not passed over', async () => {
    const { clinic, user } = given;
    const agent = agentFor(clinic);
    agent.steps[3].value = 'Large';
    user.saveAgent({ ...agent, parameters: { pet: agent.parameters.pet } });
    await user.teach('gate', 'agent.yaml', '--url', clinic.url);
    user.save('rows.csv', sheet('Ada'));
    expect((await user.teachJson(...SCALE)).reason).toMatch(/column "size", but .* as in the demonstration/);
    expect(await user.teachJson(...SCALE, '--var', 'pet')).toMatchObject({ ok: true });
  });
});

test('the spellings of one value have one sketch, and those of other values have another', () => {
  const sketches = [
    ['2027-01-05', '1/5/2027', '05.01.27', '5-Jan-27', 'January 5, 2027', '2027-01-05T00:00:00'],
    ['2027-01-06', '06/01/2027'],
    ['2027-01-05 14:30:15', '1/5/2027 14:30', '1/5/27 2:30 PM'],
    ['9:00', '09:00:00', '9:00:00 AM'],
    ['1000.5', '1,000.50', '1.000,50 €', '$1,000.50'],
    ['1000', '1,000', '1000.00', '01000'],
    ['100'],
    ['1-2', '02-Jan'],
    ['true', 'TRUE'],
    ['March'],
    ['3'],
    ['Room 3'],
  ].map((spellings) => [...new Set(spellings.map(sketchOf))]);
  expect(sketches.filter((found) => found.length > 1)).toEqual([]);
  expect(new Set(sketches.flat()).size).toBe(sketches.length);
});
