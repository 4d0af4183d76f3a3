import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toolCall, toolResult } from '../../src/record/drafts.ts';
import { newLedger, newRepository, projectIn } from './queries.ts';

const TOTAL = 'const subtotal = sum(items.map(priceOf));\nconst total = Math.floor(subtotal * TAX_RATE);\n';
const OTHER = 'const shipping = rateFor(country, weight);\nconst due = daysAfter(orderedAt, 30);\n';

test('a line is followed when it is moved, indented and given other line ends', async () => {
  const shop = newRepository();
  await shop.write('A', 'a.js', TOTAL);
  const [first, second] = TOTAL.split('\n');
  shop.save('a.js', `\ufeff\t${second}  \r\n${OTHER.replaceAll('\n', '\r\n')}    ${first}\r\n`);
  expect(await shop.blame('a.js')).toBe('A - - A');
});

test('lines are followed into another file when they leave their own', async () => {
  const shop = newRepository();
  await shop.write('A', 'a.js', TOTAL + OTHER);
  shop.save('lib/b.js', `// Sums.\n${TOTAL}`);
  expect(await shop.blame('lib/b.js')).toBe('- - -');
  shop.save('a.js', OTHER);
  expect(await shop.blame('lib/b.js')).toBe('- A A');
});

test('lines survive a rename, a rebase and a squash', async () => {
  const shop = newRepository();
  shop.save('src/a.js', `${OTHER}// End.\n`);
  shop.commit();
  shop.git('switch', '-c', 'work');
  await shop.edit('A', 'src/a.js', '// End.\n', `// End.\n${TOTAL}`);
  shop.commit();
  await shop.edit('B', 'src/a.js', 'floor', 'round');
  shop.commit();
  shop.git('switch', 'main');
  shop.retype('src/a.js', /^/, '// Start.\n');
  shop.git('mv', 'src/a.js', 'sums.js');
  shop.commit();
  shop.git('rebase', 'main', 'work');
  shop.git('switch', 'main');
  shop.git('merge', '--squash', 'work');
  shop.commit();
  expect(await shop.blame('sums.js')).toBe('- - - - A B');
});

test('a worktree, a clone and a moved repository are the same project', async () => {
  const shop = newRepository();
  shop.git('worktree', 'add', '.trees/one');
  const inner = projectIn(shop.ledger, 'shop/.trees/one');
  await inner.write('A', 'a.js', TOTAL, { cwd: shop.root });
  inner.commit();
  shop.git('merge', 'one');
  expect(await shop.blame('a.js')).toBe('A A');
  shop.git('clone', '.', '../copy');
  const copy = projectIn(shop.ledger, 'copy');
  copy.git('remote', 'remove', 'origin');
  expect(await copy.blame('a.js')).toBe('A A');
  shop.git('worktree', 'remove', '.trees/one');
  renameSync(shop.root, `${shop.root}-moved`);
  expect(await projectIn(shop.ledger, 'shop-moved').blame('a.js')).toBe('A A');
});

test('a session from before the first commit, or from the folder above, counts', async () => {
  const ledger = newLedger();
  const shop = projectIn(ledger, 'work/shop');
  shop.git('init');
  await shop.write('A', 'a.js', TOTAL);
  shop.commit();
  await shop.write('B', 'b.js', OTHER, { cwd: join(shop.root, '..') });
  shop.commit();
  shop.git('clone', '.', '../copy');
  for (const project of [shop, projectIn(ledger, 'work/copy')]) {
    expect(`${await project.blame('a.js')} ${await project.blame('b.js')}`).toBe('A A B B');
  }
});

test('a session from before the first commit is still listed and found in its project', async () => {
  const ledger = newLedger();
  const [shop, other] = [projectIn(ledger, 'shop'), projectIn(ledger, 'other')];
  await shop.write('Scaffold the shop', 'a.js', TOTAL);
  await other.write('Scaffold another', 'a.js', TOTAL);
  shop.git('init');
  shop.commit();
  const projectDir = shop.root;
  expect(await ledger.shadow.sessions({ projectDir })).toMatchObject([{ project: shop.root }]);
  shop.git('remote', 'add', 'origin', 'https://git.example/shop');
  expect(await ledger.shadow.search({ query: 'scaffold', projectDir })).toMatchObject([
    { snippet: 'Scaffold the shop' },
  ]);
});

test('a folder outside Git is a project, whichever link leads to it', async () => {
  const ledger = newLedger();
  const notes = projectIn(ledger, 'notes');
  symlinkSync(notes.root, join(ledger.folder, 'link'));
  await projectIn(ledger, 'link').write('A', 'src/a.js', TOTAL);
  expect(await notes.blame('src/a.js')).toBe('A A');
  renameSync(join(notes.root, 'src'), join(notes.root, 'lib'));
  expect(await notes.blame('lib/a.js')).toBe('A A');
});

test('another project’s session is never credited', async () => {
  const shop = newRepository();
  const [beside, within] = ['blog', 'shop/vendor'].map((name) => newRepository(shop.ledger, name));
  await beside.write('A', 'a.js', TOTAL);
  await within.write('B', 'a.js', TOTAL);
  await beside.write('C', 'b.js', OTHER, { cwd: shop.root });
  for (const path of ['blog/a.js', 'blog/b.js', 'shop/vendor/a.js']) rmSync(join(shop.ledger.folder, path));
  shop.save('a.js', TOTAL + OTHER);
  expect(await shop.blame('a.js')).toBe('- - - -');

  rmSync(beside.root, { recursive: true });
  const namesake = projectIn(shop.ledger, 'blog');
  namesake.git('init');
  namesake.save('a.js', TOTAL);
  namesake.commit('another');
  expect(await namesake.blame('a.js')).toBe('- -');
});

test('an old line is found behind many later edits of its file', async () => {
  const shop = newRepository();
  await shop.write('A', 'a.js', `${TOTAL}// End.\n`);
  for (let n = 0; n < 30; n++) await shop.edit('B', 'a.js', '// End.', `step(${n});\n// End.`);
  for (let n = 0; n < 30; n++) await shop.write('C', 'a.js', `${shop.read('a.js')}again(${n});\n`);
  expect((await shop.why('a.js', 1)).prompt).toBe('A');
});

const KEPT = 'const total = Math.floor(subtotal * TAX_RATE);';

test.each([
  ['another line was edited', 'shipping', 'postage', 'first'],
  ['a short word of another line was edited', 'rateFor', 'feeFor', 'first'],
  ['a line was put below it', KEPT, `${KEPT}\nlog(total);`, 'first'],
  ['it was removed', `// Sums.\n${KEPT}\n`, '// Sums.\n', 'again'],
  ['a word of it was changed', 'floor', 'round', 'again'],
  ['a part of a word was changed', 'btotal * TAX_R', 'm * R', 'again'],
  ['it was split', '= Math', '=\nMath', 'again'],
  ['the next line was joined to it', '\nconst shipping', ' const shipping', 'again'],
  ['a rewrite left it out', null, OTHER, 'again'],
])('many rewrites ago, %s', async (_, old, text, writer) => {
  const shop = newRepository();
  const content = `// Sums.\n${KEPT}\n${OTHER}`;
  await shop.write('first', 'a.js', content);
  await shop.edit('between', 'a.js', old, text);
  await shop.write('again', 'a.js', content);
  const edits = [{ path: join(shop.root, 'a.js'), old: null, new: content }];
  const rewrites = Array.from({ length: 140 }, (_, n) => [
    toolCall(`rewrite${n}`, { tool: 'Write', input: {}, edits }),
    toolResult(`rewrite${n}`, 'done'),
  ]);
  await shop.ledger.record({ session: 'later', cwd: shop.root }, ...rewrites.flat());
  expect((await shop.why('a.js', 2)).prompt).toBe(writer);
});
