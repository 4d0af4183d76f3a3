import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { findCheckout, projectId } from '../../src/ledger/project.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { scratch } from '../support/needs.ts';
import { git, newMemory } from './support.ts';

/** A user, and a bare origin of three commits from which they clone. */
function newOrigin() {
  const source = newMemory();
  for (const n of [1, 2]) source.commit({ n: String(n) });
  const [folder, { shadow, user }] = [scratch(), source];
  git(folder, 'clone', '-q', '--bare', source.root, 'shop.git');
  return {
    ...source,
    clone(name, ...flags) {
      git(folder, 'clone', '-q', ...flags, pathToFileURL(join(folder, 'shop.git')).href, name);
      return join(folder, name);
    },
    idOf: (root) => projectId(findCheckout(root), user.home),
    teach: (projectDir, content) => shadow.remember({ content, projectDir }),
    known: async (projectDir) =>
      (await shadow.recall({ query: 'cents', projectDir })).map(({ content }) => content).sort(),
  };
}

test('a shallow clone takes the id of a whole one that was seen before it', () => {
  const { clone, idOf } = newOrigin();
  expect(idOf(clone('whole'))).toBe(idOf(clone('shallow', '--depth=1')));
});

test('a shallow clone that came first keeps its id, and shares lessons and sessions with later clones', async () => {
  const { clone, idOf, teach, known, shadow, user } = newOrigin();
  const early = clone('early', '--depth=1');
  const id = idOf(early);
  await teach(early, 'Early: keep cents');
  const session = claudeSession('3b0861a9', { cwd: early });
  await shadow.import({ paths: [session.save(user.folder, [session.prompt('Fix the rounding.')])] });
  // The first release kept each clone's id, and nothing about origins.
  for (const folder of globSync('projects/origin-*', {
    cwd: user.home,
    onlyDirectories: true,
    absolute: true,
  }))
    rmSync(folder, { recursive: true });
  await known(early);

  const [deeper, whole] = [clone('deeper', '--depth=2'), clone('whole')];
  await teach(deeper, 'Deeper: round cents');
  await teach(whole, 'Whole: print cents');
  git(early, 'fetch', '-q', '--unshallow');
  for (const projectDir of [early, deeper, whole]) {
    expect(await known(projectDir)).toEqual([
      'Deeper: round cents',
      'Early: keep cents',
      'Whole: print cents',
    ]);
    expect(await shadow.sessions({ projectDir })).toHaveLength(1);
    expect(await shadow.search({ projectDir, query: 'rounding' })).toHaveLength(1);
  }
  expect(idOf(early)).toBe(id);
});

test('two histories that have had one origin stay apart, and so does a shallow clone of either', async () => {
  const { clone, teach, known } = newOrigin();
  const [old, restarted] = [clone('old'), clone('restarted')];
  git(restarted, 'checkout', '-q', '--orphan', 'fresh');
  git(restarted, 'commit', '-qm', 'Start again');
  await teach(old, 'Old: keep cents');
  expect(await known(restarted)).toEqual([]);
  expect(await known(clone('shallow', '--depth=1'))).toEqual([]);
});
