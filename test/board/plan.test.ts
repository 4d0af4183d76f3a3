import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parsePlan } from '../../src/board/plan/parse.ts';
import { argvOf } from '../../src/board/plan/plan.ts';
import { describeWithData, testData } from '../support/needs.ts';
import { failure, newProject, planOf, row } from './support.ts';

const PLAN = `# Shop

## Brief

- Project: shop
- Mode: ship

## Tasks

### Basket
- [in_progress] totals include tax ~a001 | proof: cmd bash -c 'ls | wc -l'
- [pending] a basket is saved ~a002 (DoD) | proof: cmd npm test | needs: ~a001

## Progress
`;

const meaning = (text) => {
  const { brief, milestones, rows, findings } = parsePlan(text);
  return {
    brief,
    titles: milestones.map(({ title }) => title),
    rows: rows.map(({ line, ...rest }) => rest),
    findings,
  };
};

describe('a plan reads as it renders', () => {
  test.each<[string, (text: string) => string]>([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['stars for bullets', (text) => text.replace(/^- /gm, '*   ')],
    ['numbers for bullets', (text) => text.replace(/^- \[/gm, '1. [')],
    ['an indent, and trailing spaces', (text) => text.replace(/^(.+)$/gm, '  $1  ')],
    ['blank lines between rows', (text) => text.replaceAll('\n', '\n\n')],
    ['wrapped rows', (text) => text.replaceAll(' | proof', '\n  | proof').replace('include ', 'include\n  ')],
    ['escapes', (text) => text.replace(/[[\]~_]| \|(?= \w+:)/g, (mark) => mark.replace(/\S/, '\\$&'))],
    [
      'other headings',
      (text) => text.replace('## Tasks', 'TASKS (v2)\n---').replace('## Brief', '## **Brief** ##'),
    ],
    [
      'emphasis and code',
      (text) =>
        text
          .replace('[pending]', '**[Pending]**')
          .replace('npm test', '`npm test`')
          .replace('Mode:', '**Mode:**'),
    ],
    ['no-break spaces', (text) => text.replaceAll(' ', '\xa0')],
    ['a comment at the end of a row', (text) => text.replace("-l'", "-l' <!-- slow -->")],
    [
      'examples and comments',
      (text) =>
        text.replace('## Prog', `\`\`\`\n${row('x001')}\n\`\`\`\n\n<!--\n${row('x002')}\n-->\n\n## Prog`),
    ],
  ])('with %s', (_, change) => {
    expect(meaning(PLAN).rows.map(({ proof }) => argvOf(proof))).toEqual([
      ['bash', '-c', 'ls | wc -l'],
      ['npm', 'test'],
    ]);
    expect(meaning(change(PLAN))).toEqual(meaning(PLAN));
  });
});

test.each([
  ['has no space after its bullet', `\n${row('b001').replace('- ', '-')}`],
  ['is indented into a code block', `\n### Later\n\n     ${row('b001')}`],
  ['is swallowed by a tag', `\n<details>\n${row('b001')}`],
  ['follows a fence that never closes', `\n\`\`\`\n${row('b001')}`],
  ['has a checkbox for a state', row('b001').replace('pending', ' ')],
  ['has no state', row('b001').replace('[pending] ', '')],
  ['is under another heading', `\n## Later\n${row('b001')}`],
])('a row that %s is named by line, and the plan is not finished', async (_, lost) => {
  const text = planOf(`${row('a001').replace('pending', 'completed')}\n${lost}`);
  const { isFinished, findings } = await newProject(text).view();
  const line = text.split('\n').findIndex((written) => written.includes('~b001')) + 1;
  expect([isFinished, findings.some((finding) => finding.line === line)]).toEqual([false, true]);
});

test('a bad row, or two with one id, stop only themselves', async () => {
  const project = newProject(planOf(row('a001'), row('b001', 'cmd a && b'), row('c001'), row('c001')));
  expect((await failure(project.throw('b001'))).message).toContain('line 14: PROOF-SHELL-OPERATOR');
  expect((await failure(project.throw('c001'))).message).toContain('lines 17 and 20');
  expect((await project.finish('a001')).receipt.row).toBe('~a001');
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff${PLAN}`, 'utf16le'), 'not UTF-8'],
  ['a plan tree', '# Shadow plan tree\n', 'rollback'],
  ['a merge conflict', `${PLAN}<<<<<<< HEAD\n=======\n>>>>>>> topic\n`, 'merge conflict on line 15'],
])('%s makes the plan broken, and says why', async (_, content, cause) => {
  const project = newProject({ 'PLAN.md': content });
  expect(await project.view()).toMatchObject({
    broken: expect.stringContaining(cause),
    isFinished: false,
    next: null,
  });
  expect((await failure(project.throw('a001'))).code).toBe('PLAN_INVALID');
});

test('a long chain of needs is read, and a cycle at its end is found', () => {
  const id = (at) => at.toString(36).padStart(4, '0');
  const rows = Array.from({ length: 20_000 }, (_, at) =>
    row(id(at), 'cmd true', ` | needs: ~${id(Math.min(at + 1, 19_999))}`),
  );
  const { findings } = parsePlan(`## Brief\n## Tasks\n${rows.join('\n')}\n## Progress\n`);
  expect(findings.map(({ line, check }) => [line, check])).toEqual([[20_002, 'NEEDS-CYCLE']]);
});

describeWithData('the plans of Shadow 1.1.1', () => {
  const expected = JSON.parse(readFileSync(testData('board/expected.json'), 'utf8'));
  test.each(Object.entries(expected.files ?? expected))('%s', async (name, { valid, findings, ...read }) => {
    const text = readFileSync(testData('board', name), 'utf8');
    const project = newProject(text);
    const linted = await project.shadow.lint({ repo: project.root });
    const brief = ({ line, check, severity }) => `${line} ${check} ${severity}`;
    // A bar inside quotes is now allowed, and a test's PATH has no `true`.
    const isOld = ({ line }) => name.startsWith('06') && line === 15;
    expect(
      linted.files[0].findings.filter(({ detail }) => detail !== 'true is not on PATH').map(brief),
    ).toEqual(findings.filter((finding) => !isOld(finding)).map(brief));
    expect(linted.ok).toBe(valid);
    if (!valid) return;

    const plan = parsePlan(text);
    const milestones = plan.milestones.map(({ title, tools }, at) => ({
      title,
      tools,
      rows: plan.rows
        .filter(({ milestone }) => milestone === at)
        .map(({ line, milestone, proof, ...rest }) => ({
          ...rest,
          proof: { ...proof, argv: argvOf(proof) },
        })),
    }));
    expect([plan.brief, milestones, plan.receipts]).toEqual([read.brief, read.milestones, read.receipts]);
    for (const id of read.ready.filter((id) => !plan.rows.find((known) => known.id === id).dod)) {
      expect((await project.throw(undefined, 'dev', { next: true })).row).toBe(id);
    }
    expect((await project.view()).next).toBeNull();
  });
});

test('a Lease that throw would refuse is flagged', () => {
  const findings = (lease) =>
    parsePlan(planOf(row('ab12')).replace('- Mode', `- Lease: ${lease}\n- Mode`)).findings;
  expect(findings('30 minutes')).toEqual([]);
  expect(findings('soon')).toMatchObject([{ line: 6, check: 'LEASE-ILLEGAL', severity: 'warning' }]);
});

test.each([
  ['Project: shop', 'Project: My Shop', 'PROJECT-ILLEGAL'],
  ['- Mode', '- Priority: high\n- Mode', 'PRIORITY-ILLEGAL'],
  ['-e 1', '-e 1 | depends-on: ~ab12', 'NEEDS-UNREAD'],
  ['-e 1', '-e 1 | need: ~ab12', 'NEEDS-UNREAD'],
  ['-e 1', '-e 1 needs: ~ab12', 'NEEDS-UNREAD'],
])('where %j becomes %j, which has no effect, the plan gets a warning', (from, to, check) => {
  const plan = planOf(row('ab12'), row('cd34', 'cmd node -e 1', ' | see: ~ab12'));
  expect(parsePlan(plan.replace(from, to)).findings).toMatchObject([{ check, severity: 'warning' }]);
});
