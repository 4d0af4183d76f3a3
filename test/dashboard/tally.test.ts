import { expect, test } from 'vitest';
import { PERSON } from '../../src/memory/caller.ts';
import { bindOperations } from '../../src/operations/index.ts';
import { newProject, planOf, row } from '../board/support.ts';

const outcomes = async ({ shadow }, of) =>
  Object.fromEntries((await shadow.tally({ of })).map((tally) => [tally.who, tally.outcomes]));

test('a takeover counts against the seat that lost the row, and a renewal against nobody', async () => {
  const project = newProject(planOf(row('aaaa'), row('bbbb')));
  await project.throw('aaaa', 'dev');
  await project.throw('aaaa', 'dev', { lease: '1s' });
  await project.throw('bbbb', 'dev');
  await project.return('bbbb', 'dev');
  await expect.poll(async () => (await project.row('aaaa')).claim.isStale).toBe(true);
  await project.throw('aaaa', 'lin', { adoptExpired: true, lease: '1h' });
  await project.accept('aaaa', 'lin');
  expect(await outcomes(project, 'rows')).toEqual({ dev: { returned: 1, taken: 1 }, lin: { proven: 1 } });
  expect(await outcomes(project, 'firstChecks')).toEqual({ lin: { passed: 1 } });
});

test('new sources for the same words are no rewrite, and a draft counts for its author', async () => {
  const project = newProject({ 'cart.js': 'cents' });
  const [codex, person] = [{ id: 'mcp', name: 'codex' }, PERSON].map((caller) =>
    bindOperations(project.context.calledBy(caller)),
  );
  const lesson = (content, more = {}) => ({ projectDir: project.root, content, ...more });
  await codex.remember(lesson('Keep cents'));
  await codex.remember(lesson('Keep cents', { sources: ['cart.js'] }));
  await person.retract({ id: (await codex.remember(lesson('Use floats', { importance: 0.9 }))).id });
  expect(await outcomes(project, 'lessons')).toEqual({ codex: { standing: 1, retracted: 1 } });
  expect(await outcomes(project, 'importance')).toEqual({ medium: { standing: 1 }, high: { retracted: 1 } });

  const [kept, refused] = [await codex.draft(lesson('Round once')), await codex.draft(lesson('Round twice'))];
  await person.approveDraft({ id: kept.id });
  await person.rejectDraft({ id: refused.id });
  expect(await outcomes(project, 'drafts')).toEqual({ codex: { waiting: 1, rejected: 1 } });
  await person.commitDraft({ id: kept.id });
  expect(await outcomes(project, 'drafts')).toEqual({ codex: { saved: 1, rejected: 1 } });
});
