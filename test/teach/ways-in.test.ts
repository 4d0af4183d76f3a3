import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { currentRuntime } from '../../src/record/setup/runtime.ts';
import { bearer, startServer } from '../http/support.ts';
import { connect } from '../mcp/support.ts';
import { newUser } from '../support/shadow.ts';
import { describeWithBrowser } from '../web/support.ts';
import { gatedTeacher, openClinic } from './clinic.ts';

describeWithBrowser('a gated agent from a program', () => {
  const given = {};
  beforeAll(async () => {
    given.clinic = await openClinic();
    given.user = await gatedTeacher(given.clinic);
  });
  afterAll(() => given.clinic.close());

  test('over HTTP it needs a scope of its own and every parameter, and its caller chooses no site', async () => {
    const { user, clinic } = given;
    const server = await startServer(user);
    onTestFinished(() => server.stop());
    const as = (scope) => bearer(user.json('token', 'create', '--scope', scope).token);
    const post = (body, headers) => server.post('/api/agents/book_visit/run', body, headers);
    const values = { pet: 'Ada', size: 'Small' };
    expect((await post({ values }, as('read,write,board,accept'))).status).toBe(403);
    expect((await post({ values: { pet: 'Ada' } })).status).toBe(400);
    expect((await post({ values, url: clinic.url })).status).toBe(400);
    expect((await post({ values }, as('teach'))).json).toMatchObject({ ok: true, status: 'done' });
    expect(clinic.bookings.splice(0)).toEqual([values]);
    expect((await server.get('/api/runs')).json).toMatchObject([{ start: { values } }]);
    expect((await server.get('/api/mcp-manifest')).bytes.toString()).not.toContain('book_visit');
  });

  test('it is an MCP tool, in the copy that hosts run, until it is edited', async () => {
    const { user, clinic } = given;
    user.json('attach', 'claude-code', '--yes');
    const cli = join(currentRuntime(user.home).folder, 'cli.cjs');
    const { client, call } = await connect(user, { cli, args: ['--tools', 'teach'] });
    expect((await client.listTools()).tools).toMatchObject([
      { name: 'teach_book_visit', inputSchema: { required: ['pet', 'size'] } },
    ]);
    const book = (pet) => call('teach_book_visit', { pet, size: 'Small' });
    expect(await book('Bo')).toMatchObject({ status: 'done', collected: { ticket: 'T1' } });
    expect(await book('Refused')).toMatchObject({ isError: true, status: 'uncertain' });
    appendFileSync(join(user.folder, 'agent.yaml'), '# edited\n');
    expect(await book('Cy')).toMatchObject({ isError: true, code: 'REFUSED' });
    expect(clinic.pets()).toEqual(['Bo', 'Refused']);
  });
});

test('the guard keeps the word on an uncertain run for a person', () => {
  const check = (command) => newUser().run('guard', 'check', '--command', command).status;
  expect([check('shadow teach resolve 5f1c --not-submitted'), check('shadow teach runs')]).toEqual([1, 0]);
});
