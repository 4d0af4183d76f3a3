// Lessons between real homes, through real replicas.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { canonicalize } from '../../../src/evidence/canonical.ts';
import { signStatement } from '../../../src/evidence/key-chain.ts';
import { keepRevocation } from '../../../src/ledger/keys/trusted.ts';
import { appendOwn } from '../../../src/ledger/own-streams.ts';
import { projectAt } from '../../../src/memory/project.ts';
import { Context } from '../../../src/operations/context.ts';
import { bindOperations } from '../../../src/operations/index.ts';
import { openTeamDatabase } from '../../../src/operations/team/database.ts';
import { eraseInTeam } from '../../../src/record/team/erase.ts';
import { TeamStore } from '../../../src/record/team/store.ts';
import { checkout, failure, git, newProject } from '../../board/support.ts';
import { CART, newMemory } from '../../memory/support.ts';
import { claudeSession } from '../../support/claude-lines.ts';
import { scratch } from '../../support/needs.ts';
import { describeTeam, query, startTeam } from '../../team/support.ts';

const CENTS = 'Keep every price in whole cents, never in floats';

function newRepository() {
  const { root, user } = newProject({ 'cart.js': CART, '.gitignore': '.env', id: randomUUID() });
  return { root, id: projectAt(root, user.home).id };
}

describeTeam('team memory', (team) => {
  let enrolled = 0;

  /** A home with a clone of its own, and a write token for these projects. */
  async function member(name, repository, { projects = [repository.id], url = undefined } = {}) {
    const folder = scratch();
    git(folder, 'clone', '-q', repository.root, 'shop');
    const place = checkout(join(folder, 'shop'));
    const { root: projectDir, user } = place;
    const warnings = [];
    const context = new Context({ home: user.home, warn: (text) => warnings.push(text) });
    onTestFinished(() => context.close());
    const shadow = bindOperations(context);
    const enrol = async (terms, to = url ?? team.replicas[enrolled++ % 2].url) =>
      shadow.syncEnrol({ url: to, token: (await team.token({ name, ...terms })).token });
    await enrol({ projects });
    const machine = {
      ...place,
      shadow,
      warnings,
      enrol,
      remember: async (content, more = {}) => (await shadow.remember({ content, projectDir, ...more })).id,
      async share(content, more = {}) {
        const id = await machine.remember(content, more);
        await shadow.share({ id, projectDir: more.projectDir ?? projectDir });
        return id;
      },
      recall: (query) => shadow.recall({ query, projectDir }),
      all: async () =>
        (await shadow.lessons({ allProjects: true, limit: 5000 })).lessons
          .map(({ content }) => content)
          .sort(),
      /** Signs what its own commands never would. */
      async sign(stream, type, extensions, data = {}) {
        const ledger = await context.open();
        return ledger.write((writer) => appendOwn(writer, stream, { type, actor: 'user', extensions, data }));
      },
      ledger: () => context.open(),
    };
    return machine;
  }

  async function syncAll(...machines) {
    const results = [];
    for (const { shadow } of machines) results.push((await shadow.sync()).lessons);
    return results;
  }

  const onServer = async (text) =>
    (await query(team, 'SELECT FROM events WHERE strpos(payload, $1) > 0', text)).length;

  async function threeMachines() {
    const repository = newRepository();
    const machines = [];
    for (const name of ['ana', 'ben', 'cho']) machines.push(await member(name, repository));
    return [...machines, repository];
  }

  test('only a chosen lesson leaves, and arrives once, with its signer and sources that can be checked', async () => {
    const [ana, ben] = await threeMachines();
    const [kept, outside] = [`Private ${randomUUID()}`, join(scratch(), 'notes.txt')];
    ana.write({ '.env': 'PIN=1234' });
    writeFileSync(outside, 'mine');
    await ana.remember(kept);
    const id = await ana.remember(CENTS, { sources: ['cart.js:3-5', '.env', outside], tags: ['money'] });
    ana.write({ 'cart.js': `// moved\n${CART}` });
    expect(ana.run('memory', 'share', id.slice(0, 8)).stdout).toContain('Sharing 1 lesson');
    await ana.shadow.syncShare({ all: true, own: true });
    await syncAll(ana);
    expect(ben.run('sync').stdout).toContain('Received 1 lesson');

    const { fingerprint: signer } = await ana.shadow.showKey();
    const sources = [{ status: 'fresh' }, { ref: '.env', status: 'unchecked' }];
    expect(await ben.recall('price')).toMatchObject([
      { id, tags: ['money'], from: { machine: 'ana', signer }, sources },
    ]);
    for (const command of [['recall', 'price'], ['brief']])
      expect(ben.run(...command).stdout).toContain(
        `from key ${signer.slice(7, 15)} (the server calls it ana)`,
      );
    expect([await onServer(kept), await onServer(ana.root), await onServer(outside)]).toEqual([0, 0, 0]);
    ben.write({ 'cart.js': CART.replace('price4', 'cost4') });
    expect(await ben.recall('price')).toMatchObject([{ stale: true }]);

    await ben.shadow.share({ project: true, projectDir: ben.root });
    await ben.remember(CENTS, { sources: ['cart.js:4'] });
    expect(await failure(ben.shadow.share({ id }))).toMatchObject({ code: 'CONFLICT' });
    expect((await syncAll(ben, ana, ben)).map(({ received }) => received)).toEqual([0, 0, 0]);
    for (const { shadow } of [ana, ben]) expect(await shadow.verify()).toMatchObject({ ok: true });
  });

  test('the same words with no source do not hide that a received lesson is stale', async () => {
    const [ana, ben] = await threeMachines();
    await ben.remember(CENTS, { importance: 1 });
    await ana.share(CENTS, { sources: ['cart.js:3-5'] });
    await syncAll(ana, ben);
    ben.write({ 'cart.js': CART.replace('price4', 'cost4') });
    expect(await ben.recall('price')).toMatchObject([{ stale: true }]);
  });

  test('a shared project shares what is saved later, until a lesson or the project is taken back', async () => {
    const [ana, ben] = await threeMachines();
    await ana.remember('Before');
    await ana.shadow.share({ project: true, projectDir: ana.root });
    const id = await ana.remember('After');
    await syncAll(ana, ben);
    expect(await ben.all()).toEqual(['After', 'Before']);

    await ana.shadow.unshare({ id });
    await ana.remember('After, but better', { supersedes: id });
    await ana.shadow.share({ project: true, projectDir: ana.root });
    await syncAll(ana, ben);
    expect([await ben.all(), await ana.all()]).toEqual([['Before'], ['After, but better', 'Before']]);

    await ana.shadow.unshare({ project: true, projectDir: ana.root });
    await ana.remember('Later still');
    await syncAll(ana, ben);
    expect(await ben.all()).toEqual([]);
  });

  test('sharing a shallow clone warns that the team cannot place it, unless a whole one was seen', async () => {
    const repository = newRepository();
    git(repository.root, 'commit', '-q', '--allow-empty', '-m', 'More');
    for (const knowsWhole of [false, true]) {
      const { shadow, warnings, root } = await member('ci', repository);
      const shallow = scratch();
      git(shallow, 'clone', '-q', '--depth=1', pathToFileURL(repository.root).href, '.');
      await shadow.syncShare({ projects: knowsWhole ? [root, shallow] : [shallow] });
      expect(warnings).toEqual(knowsWhole ? [] : [expect.stringContaining('is a shallow clone')]);
    }
  });

  test('the id that was shared takes back whatever has superseded it since', async () => {
    const [ana, ben, cho] = await threeMachines();
    const id = await ana.share(CENTS);
    const renewed = await ana.remember(CENTS, { sources: ['cart.js'] });
    await ana.remember('Keep prices in mills', { supersedes: renewed });
    await syncAll(ana, ben);
    expect((await ana.shadow.unshare({ id })).lessons).toHaveLength(3);
    await syncAll(ana, ben, cho);
    expect([await ana.all(), await ben.all(), await cho.all()]).toEqual([['Keep prices in mills'], [], []]);
  });

  test("a lesson that a receiver gave new sources still follows its author's changes", async () => {
    const [ana, ben] = await threeMachines();
    const texts = ['Use port 3000', 'Skip the migrations', CENTS];
    const ids = [];
    for (const text of texts) ids.push(await ana.share(text));
    await syncAll(ana, ben);
    for (const text of texts) await ben.remember(text, { sources: ['cart.js'] });
    await ana.remember('Use port 4000', { supersedes: ids[0] });
    await ana.shadow.retract({ id: ids[1] });
    const renewed = await ana.remember(CENTS, { sources: ['id'] });
    await syncAll(ana, ben);
    expect(await ben.all()).toEqual([CENTS, 'Use port 4000']);
    await ana.shadow.retract({ id: renewed });
    await syncAll(ana, ben);
    expect(await ben.all()).toEqual(['Use port 4000']);
  });

  test("a lesson that differs from a received one in an option's case is shared, and outlives it", async () => {
    const [ana, ben] = await threeMachines();
    const id = await ana.share('Clean up with git branch -d');
    await syncAll(ana, ben);
    await ben.shadow.share({ project: true, projectDir: ben.root });
    await ben.remember('Clean up with git branch -D', { supersedes: id });
    await ana.shadow.forget({ id });
    await syncAll(ana, ben, ana);
    for (const machine of [ana, ben]) expect(await machine.all()).toEqual(['Clean up with git branch -D']);
  });

  test('superseding and retracting travel, across a rotation of the key', async () => {
    const [ana, ben, cho] = await threeMachines();
    const [old, wrong] = [await ana.share('Use port 3000'), await ana.share('Skip the tests')];
    await syncAll(ana, ben);
    await ana.shadow.rotateKey();
    const id = await ana.remember('Use port 4000', { supersedes: old });
    await ana.shadow.retract({ id: wrong });
    await syncAll(ana, ben, cho);
    for (const machine of [ben, cho]) {
      expect(await machine.all()).toEqual(['Use port 4000']);
      expect(await machine.shadow.lesson({ id })).toMatchObject({ history: [{ id: old }] });
    }
  });

  test("a forgotten lesson leaves the server and the receivers' disks, and takes none of their own records", async () => {
    const [ana, ben, cho] = await threeMachines();
    const word = 'zanzibarquokka';
    const id = await ana.share(`The staging box is called ${word}`);
    const common = await ana.share('All of the tests have passed');
    await syncAll(ana, ben);
    const session = claudeSession(undefined, { cwd: ben.root });
    const lines = [
      session.call('a', 'Bash', { command: 'shadow recall staging' }),
      session.result('a', ben.run('recall', 'staging').stdout),
      session.say('All of the tests have passed'),
    ];
    await ben.shadow.import({ paths: [session.save(scratch(), lines)] });
    await ben.shadow.syncShare({ all: true, own: true });
    await syncAll(ben);
    expect(await ben.shadow.search({ query: word })).toHaveLength(1);

    await ana.shadow.forget({ id });
    await ana.shadow.erase({ match: 'tests have passed' });
    expect((await syncAll(ana, ben, cho))[1]).toEqual({ received: 0, withdrawn: 2 });
    for (const { user } of [ana, ben, cho]) expect(user.stored()).not.toContain(word);
    expect(await onServer(word)).toBe(0);
    expect(await ben.shadow.lesson({ id: common })).toMatchObject({ state: 'forgotten' });
    expect(await ben.shadow.search({ query: 'tests have passed' })).toHaveLength(1);
    await ben.shadow.reindex();
    expect([await ben.all(), (await ben.shadow.verify()).ok]).toEqual([[], true]);
  });

  test("no machine can rewrite, withdraw or erase another's lesson, or stop the others with a bad one", async () => {
    const [ana, ben, cho, { id: project }] = await threeMachines();
    const id = await ana.share(CENTS);
    await syncAll(ana, ben, cho);
    const [{ share, payload }] = await query(
      team,
      "SELECT encode(payload_hash, 'hex') AS share, payload FROM events WHERE type = 'memory.share' AND strpos(extensions, $1) > 0",
      id,
    );
    const stream = `shared/${project}`;
    const facts = { project, lesson: id, agent: 'user', importance: 1, created: new Date().toISOString() };
    const lesson = (content) => ({
      content,
      category: null,
      tags: [],
      sources: [{ kind: 'file', ref: '../x' }],
    });
    await ben.sign(stream, 'memory.share', { ...facts, replaces: share }, lesson('Floats are fine'));
    await ben.sign(stream, 'memory.share', facts, lesson(7));
    await ben.sign(stream, 'memory.share', facts, lesson('long '.repeat(300_000)));
    for (const state of ['retracted', 'forgotten'])
      await ben.sign(stream, 'memory.unshare', { project, share, state });
    const ledger = await ben.ledger();
    const copy = ledger.write((writer) => {
      const entry = { type: 'memory.share', actor: 'user', at: facts.created, extensions: facts };
      writer.append(writer.stream(`shadow/${stream}`), { ...entry, payload, payloadHash: share });
      return writer.size - 1;
    });
    await ben.sign('erasures', 'ledger.erase', { leaves: [[copy, copy]] });

    await syncAll(ben, cho, ana);
    for (const machine of [ana, cho]) expect(await machine.all()).toEqual(['Floats are fine', CENTS]);
    expect(await cho.recall('floats are fine')).toMatchObject([
      { from: { machine: 'ben' }, sources: [] },
      { id },
    ]);
    expect(cho.warnings.sort()).toEqual([
      expect.stringContaining(`ben) may not withdraw ${id.slice(0, 8)}, which is another's lesson`),
      expect.stringContaining('ben) shared something that is not a lesson'),
    ]);
    await cho.shadow.forget({ id });
    await syncAll(cho, ana, ben, cho);
    expect([await ana.all(), await ben.all(), await cho.all()]).toEqual([
      ['Floats are fine', CENTS],
      [CENTS],
      ['Floats are fine'],
    ]);
  });

  test("a token's projects hold in both directions", async () => {
    const [shop, bank] = [newRepository(), newRepository()];
    const [ana, ben] = [
      await member('ana', shop, { projects: [shop.id, bank.id] }),
      await member('ben', shop),
    ];
    await ana.share('About the bank', { projectDir: bank.root });
    await ana.share('About the shop');
    await ben.share('Planted in the bank', { projectDir: bank.root });
    const facts = {
      project: bank.id,
      lesson: 'x',
      agent: 'user',
      importance: 1,
      created: new Date().toISOString(),
    };
    await ben.sign(`shared/${shop.id}`, 'memory.share', facts, {
      content: 'Smuggled',
      category: null,
      tags: [],
      sources: [],
    });
    await syncAll(ana, ben, ana);
    expect(await ana.all()).toEqual(['About the bank', 'About the shop']);
    expect(await ben.all()).toEqual(['About the shop', 'Planted in the bank']);
    expect(ben.warnings.join()).toContain('the token is not for their projects');

    await ben.enrol({ projects: [shop.id, bank.id] });
    expect(await syncAll(ben)).toEqual([{ received: 1, withdrawn: 0 }]);
  });

  test('a server that changes anything is found out, and nothing is taken or skipped', async () => {
    const repository = newRepository();
    let change = (_page) => undefined;
    const proxy = createServer(async (request, response) => {
      const { method, headers, url } = request;
      const body = method === 'POST' ? await buffer(request) : undefined;
      const passed = { authorization: headers.authorization, 'content-type': headers['content-type'] ?? '' };
      const answer = await (
        await fetch(team.replicas[0].url + url, { method, body, headers: passed })
      ).json();
      if (answer.events?.length > 0) change(answer);
      response.end(JSON.stringify(answer));
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    onTestFinished(() => void proxy.close());
    const ana = await member('ana', repository);
    const ben = await member('ben', repository, { url: `http://127.0.0.1:${proxy.address().port}` });
    await ana.share(CENTS);
    await syncAll(ana);

    const { publicKey } = (await ben.ledger()).signer;
    const changes = [
      ({ events: [event] }) => (event.payload = event.payload.replace('cents', 'euros')),
      ({ events: [event] }) =>
        (event.extensions = canonicalize({ ...JSON.parse(event.extensions), importance: 1 })),
      ({ events: [event] }) => (event.link.event_type = 'memory.unshare'),
      ({ events: [event] }) => event.proof.pop(),
      ({ logs: [log] }) => (log.key = publicKey),
      ({ logs: [log] }) => (log.chain = [{ type: 'rotate', by: publicKey, key: log.key }]),
      ({ erased }) => erased.hashes.push('0'.repeat(64)),
    ];
    for (change of changes) {
      expect((await failure(ben.shadow.sync())).message).toContain('do not verify');
      expect(await ben.all()).toEqual([]);
    }
    change = () => undefined;
    expect(await syncAll(ben, ben)).toMatchObject([{ received: 1 }, { received: 0 }]);
  });

  test('with `teamLessons: trusted` only named keys count, under the names that they were given', async () => {
    const [ana, ben, cho] = await threeMachines();
    await ana.share('From one');
    await ben.share('From another');
    writeFileSync(join(cho.user.home, 'config.json'), '{"teamLessons": "trusted"}');
    await syncAll(ana, ben, cho);
    expect(await cho.all()).toEqual([]);
    cho.write({ 'ana.pem': (await ana.shadow.showKey()).pem });
    await cho.shadow.trust({ path: join(cho.root, 'ana.pem'), name: 'workstation' });
    await syncAll(cho);
    expect(await cho.recall('from one another')).toMatchObject([{ from: { machine: 'workstation' } }]);
    expect(cho.run('recall', 'from one').stdout).toContain('from workstation (key ');
  });

  test('a name stays with its first key, or with the key that it was given to', async () => {
    const [ana, ben, cho, repository] = await threeMachines();
    const impostors = [await member('Ana ', repository), await member('ben', repository)];
    cho.write({ 'ben.pem': (await ben.shadow.showKey()).pem });
    await cho.shadow.trust({ path: join(cho.root, 'ben.pem'), name: 'ben' });
    await ana.share('First heron');
    await syncAll(ana, cho);
    await ana.shadow.rotateKey();
    await ana.share('Second heron');
    for (const [i, impostor] of impostors.entries()) await impostor.share(`Otter number ${i}`);
    await syncAll(ana, ...impostors, cho);
    const names = async (word) => (await cho.recall(word)).map(({ from }) => from.machine);
    expect([...(await names('heron')), ...(await names('otter'))]).toEqual(['ana', 'ana', '', '']);
    expect(cho.run('recall', 'otter').stdout).not.toMatch(/\b(ana|ben)\b/i);
    expect(cho.warnings).toEqual(Array(2).fill(expect.stringContaining('a second key')));
  });

  test('a commit that began earlier and ends later is not missed', async () => {
    const [ana, ben, cho] = await threeMachines();
    await query(
      team,
      `
      CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
        IF (SELECT name FROM logs WHERE id = (SELECT log FROM streams WHERE id = NEW.stream)) = ''ana''
        THEN PERFORM pg_sleep(2); END IF; RETURN NULL; END';
      CREATE TRIGGER dawdle AFTER INSERT ON shares FOR EACH ROW EXECUTE FUNCTION dawdle()`,
    );
    onTestFinished(async () => void (await query(team, 'DROP FUNCTION dawdle CASCADE')));
    await ana.share('Slow');
    await ben.share('Quick');
    const slow = syncAll(ana);
    await expect
      .poll(() => query(team, "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
      .toHaveLength(1);
    await syncAll(ben, cho);
    await slow;
    await syncAll(cho);
    expect(await cho.all()).toEqual(['Quick', 'Slow']);
  });

  test('many pages arrive whole, and a cursor that the server has lost only repeats them', async () => {
    const [ana, ben, , { id: project }] = await threeMachines();
    const entries = Array.from({ length: 620 }, (_, n) => ({
      id: `e${n}`,
      content: `Lesson number ${n}`,
      projectId: 'p',
    }));
    ana.write({ 'global.json': JSON.stringify({ projects: [{ id: 'p', rootDir: ana.root }], entries }) });
    await ana.shadow.import({ paths: [join(ana.root, 'global.json')] });
    await ana.shadow.share({ project: true, projectDir: ana.root });
    expect((await syncAll(ana, ben))[1].received).toBe(620);
    await query(team, 'UPDATE shares SET mark = gen_random_uuid() WHERE project = $1', project);
    await ana.remember('One more');
    expect((await syncAll(ana, ben))[1].received).toBe(1);
    expect(await ben.all()).toEqual(await ana.all());
  });

  test('a machine that is restored gets back what it shared since, and can still withdraw it', async () => {
    const [ana, ben] = await threeMachines();
    await ana.share('Before the backup');
    const backup = join(scratch(), 'backup');
    await ana.shadow.backup({ output: backup });
    const id = await ana.share('After the backup');
    await syncAll(ana, ben);
    await ana.shadow.restore({ path: backup });
    await syncAll(ana, ben);
    for (const machine of [ana, ben])
      expect(await machine.all()).toEqual(['After the backup', 'Before the backup']);
    await ana.shadow.retract({ id });
    await syncAll(ana, ben);
    expect(await ben.all()).toEqual(['Before the backup']);
  });

  test("a teammate's erasure leaves the ledger that a restore replaced, which cannot bring the lesson back", async () => {
    const [ana, ben] = await threeMachines();
    const id = await ana.share(CENTS);
    await syncAll(ana, ben);
    const backup = join(scratch(), 'backup');
    await ben.shadow.backup({ output: backup });
    await ben.remember('Saved after the backup');
    const { kept } = await ben.shadow.restore({ path: backup });
    await ana.shadow.forget({ id });
    await syncAll(ana, ben);
    expect([await ben.all(), existsSync(kept)]).toEqual([[], true]);
    await ben.shadow.restore({ path: kept });
    expect(await ben.all()).toEqual(['Saved after the backup']);
  });

  test("an admin's erasure travels, and a revoked key's lessons do not", async () => {
    const [ana, ben, cho] = await threeMachines();
    const word = `leak${randomUUID().slice(0, 8)}`;
    await ana.share(`The customer is ${word}`);
    await ana.share('Harmless');
    await syncAll(ana, ben);
    const database = await openTeamDatabase(team.database);
    const erasure = { pattern: new RegExp(word), record: async () => undefined };
    await eraseInTeam(new TeamStore(database, 'all'), erasure).finally(() => database.close());
    const { signer } = await ana.ledger();
    const revocation = { type: 'revoke', key: signer.publicKey, since: new Date().toISOString(), spares: [] };
    for (const { user } of [ben, cho]) keepRevocation(user.home, signStatement(revocation, signer));
    await syncAll(ben, cho);
    expect([await ben.all(), await cho.all()]).toEqual([['Harmless'], []]);
    expect(ben.user.stored()).not.toContain(word);
    expect(cho.warnings.join()).toContain('revoked');
  });

  test('what was shared with one team does not go to the next', async () => {
    const ana = await member('ana', newRepository());
    await ana.shadow.share({ project: true, projectDir: ana.root });
    await ana.remember('For the first team');
    await syncAll(ana);
    const next = await startTeam(team.postgres, { count: 1 });
    onTestFinished(async () => void (await next.stop()));
    await ana.shadow.syncLeave();
    await ana.shadow.syncEnrol({ url: next.replicas[0].url, token: (await next.token()).token });
    await ana.remember('Saved since');
    await syncAll(ana);
    const { events } = (await next.replicas[0].get('/api/team/lessons')).json;
    expect([events.length, JSON.stringify(events).match(/first team|Saved since/)]).toEqual([4, null]);
    expect(await ana.all()).toHaveLength(2);
  });

  test('forgetting erases even a short share at once, and not that of a lesson that holds its words', async () => {
    const { shadow, remember, projectDir, user } = newMemory();
    await shadow.share({ project: true, projectDir });
    const [short, long] = [await remember('PIN qz91'), await remember(CENTS)];
    await remember(`${CENTS}, and round once`);
    for (const { id } of [short, long]) await shadow.forget({ id });
    expect(user.stored()).not.toContain('qz91');
    expect(await shadow.activity({ text: 'round once' })).toMatchObject({
      entries: [{ type: 'memory.share' }, {}],
    });
  });

  test('the guard denies sharing to an agent', async () => {
    const { shadow } = newProject({ a: '' });
    expect(JSON.stringify(await shadow.guardCheck({ command: 'shadow memory share --project' }))).toContain(
      'person',
    );
  });
});
