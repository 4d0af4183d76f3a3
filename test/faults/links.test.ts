// An output file is a symbolic link.
import { lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile } from '../../src/files.ts';
import { newProject, planOf, row } from '../board/support.ts';
import { newLedger } from '../otel/support/requests.ts';
import { scratch } from '../support/needs.ts';

function newLink(link = join(scratch(), 'link')) {
  const target = join(scratch(), 'target');
  symlinkSync(target, link);
  return { link, read: () => readFileSync(target, 'latin1'), isLink: () => lstatSync(link).isSymbolicLink() };
}

test('a file is written through a link, whether its target exists or not', () => {
  const { link, read, isLink } = newLink();
  for (const text of ['made', 'replaced']) {
    replaceFile(link, text);
    expect([read(), isLink()]).toEqual([text, true]);
  }
});

test('so is a backup', async () => {
  const { link, read, isLink } = newLink();
  await (await newLedger()).backup({ output: link });
  expect([read().slice(0, 6), isLink()]).toEqual(['SQLite', true]);
});

test('but not a receipt, whose link came with the repository', async () => {
  const project = newProject(planOf(row('aaaa')));
  mkdirSync(join(project.root, 'PLAN.receipts'));
  const { link, read, isLink } = newLink(join(project.root, 'PLAN.receipts/aaaa.json'));
  writeFileSync(link, 'mine');
  project.commit();
  await project.finish('aaaa');
  expect([read(), isLink()]).toEqual(['mine', false]);
});
