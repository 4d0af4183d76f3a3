import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWithData, scratch, testData } from '../support/needs.ts';
import { fakePassword, newMemory } from './support.ts';

const entry = (id, content, more = {}) => {
  return {
    id,
    content,
    projectId: 'p1',
    agentTool: 'codex',
    importance: 0.7,
    createdAt: '2026-01-12T09:00:00.000Z',
    ...more,
  };
};

function save(text) {
  const path = join(scratch(), 'global.json');
  writeFileSync(path, text);
  return path;
}

const storeOf = (rootDir, entries) =>
  JSON.stringify({ schemaVersion: 1, entries, projects: [{ id: 'p1', rootDir }] }, null, 2);

test('the store is known however it was saved, and one in UTF-16 is refused by name', async () => {
  const { root, shadow } = newMemory();
  const store = JSON.parse(storeOf(root, [entry('a1', 'Prices are cents')]));
  const sorted = { _note: 'x', agents: Array(900).fill({ tool: 'codex', writes: 1 }), ...store };
  for (const text of [
    `\ufeff${JSON.stringify(store, null, 2).replaceAll('\n', '\r\n')}`,
    JSON.stringify(sorted),
  ])
    expect(await shadow.import({ paths: [save(text)] })).toHaveProperty('lessons');
  const wide = save(Buffer.from(`\ufeff${JSON.stringify(store)}`, 'utf16le'));
  for (const path of [wide, join(wide, '..')])
    await expect(shadow.import({ paths: [path] })).rejects.toThrow(/UTF-8/);
});

test('good rows are kept as they were, bad ones are reported, and a second import adds nothing', async () => {
  const { root, shadow, recall, user } = newMemory();
  const store = storeOf(root, [
    entry('a1', 'Prices are cents', {
      accessCount: 3,
      metadata: { sources: 'cart.js; gone.md', tags: ['money'], ticket: 7 },
    }),
    entry('a2', 'prices are cents', { agentTool: 'cursor' }),
    entry('a3', null),
    'text',
    entry('a4', `Log in with password=${fakePassword()}`, {
      importance: 7,
      createdAt: '01/02/2026',
      metadata: null,
    }),
    entry(undefined, 'Tides are in UTC', { projectId: 'unknown-project' }),
  ]);
  const paths = [save(`\ufeff${store.replaceAll('\n', '\r\n')}`)];
  const { lessons } = await shadow.import({ paths });
  expect(lessons).toMatchObject({ added: 3, corroborated: 1, known: 0 });
  expect(lessons.problems.map(({ row, isSkipped }) => `${row} ${isSkipped}`)).toEqual([
    '3 true',
    '4 true',
    '5 false',
    '5 false',
  ]);
  expect(await recall('prices')).toMatchObject([
    {
      id: 'a1',
      createdAt: '2026-01-12T09:00:00.000Z',
      corroboratedBy: ['cursor'],
      uses: 3,
      metadata: { ticket: 7 },
      sources: [
        { ref: 'cart.js', status: 'fresh' },
        { ref: 'gone.md', status: 'unchecked' },
      ],
    },
  ]);
  expect(await recall('tides', { allProjects: true })).toHaveLength(1);

  await shadow.forget({ id: 'a1' });
  const { size } = await shadow.checkpoint();
  expect((await shadow.import({ paths })).lessons).toMatchObject({ added: 0, corroborated: 0, known: 4 });
  expect((await shadow.checkpoint()).size).toBe(size);
  expect(/rices are cents|value-0123456789/.exec(user.stored())?.[0]).toBeUndefined();
  expect(await shadow.verify()).toMatchObject({ ok: true });
});

test('a store that was cut short, or is newer, is refused with the cause', () => {
  const { run, root } = newMemory();
  const store = storeOf(root, [entry('a1', 'Prices are cents')]);
  expect(run('import', save(store.slice(0, -1)))).toMatchObject({
    status: 3,
    stderr: expect.stringContaining('cut short'),
  });
  expect(run('import', save(store.replace(': 1,', ': 2,'))).stderr).toContain('schemaVersion');
});

describeWithData('a store that Agent Shadow Brain wrote', () => {
  test('is imported whole', async () => {
    const { json, found } = newMemory();
    expect(json('import', testData('memory/global.sample.json')).lessons).toEqual({
      added: 9,
      corroborated: 1,
      known: 0,
      problems: [],
    });
    expect(await found('时区', { projectDir: '/example/tide-tables' })).toHaveLength(1);
  });
});

test('among thousands of lessons with the same words, the oldest is found if it holds them all', async () => {
  const { root, shadow, found } = newMemory();
  const filler = Array.from({ length: 4400 }, (_, n) =>
    entry(`f${n}`, `${n % 2 ? 'deploy' : 'staging'} ${n % 9 ? 'note' : 'vpn'} n${n}`),
  );
  await shadow.import({ paths: [save(storeOf(root, [entry('a1', 'deploy staging vpn'), ...filler]))] });
  for (const query of ['staging deploy', 'vpn staging deploy'])
    expect((await found(query))[0]).toBe('deploy staging vpn');
});

test('a row that reuses an id for another text is kept, once', async () => {
  const { root, shadow, found } = newMemory();
  const paths = [save(storeOf(root, [entry('a1', 'Prices are cents'), entry('a1', 'Tides are in UTC')]))];
  expect((await shadow.import({ paths })).lessons).toMatchObject({ added: 2, known: 0 });
  expect(await found('tides')).toEqual(['Tides are in UTC']);
  expect((await shadow.lesson({ id: 'a1' })).content).toBe('Prices are cents');
  expect((await shadow.import({ paths })).lessons).toMatchObject({ added: 0, known: 2 });
});
