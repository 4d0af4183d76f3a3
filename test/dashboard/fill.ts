// The ledger on which every view is tested full.
import { join } from 'node:path';
import { fillWithExample } from '../../scripts/example.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { ROOT } from '../support/shadow.ts';
import { fillTeach } from './fill-teach.ts';
import { fillWork } from './fill-work.ts';

/** Put it wherever text is recorded. A page that took it for markup would gain an element. */
export const MARKUP = '<b data-planted>bold</b>';

/** Addresses below the views, which are tested too. */
export const DEEPER = [
  'sessions/65993257?step=10',
  'sessions/markup?step=3',
  'sessions?q=round',
  'sessions?open=bundle',
  'activity/2',
  'memories/drafts',
  'memories/handoff',
  'ask?q=round+the+tax',
  'decisions/L-1002',
  'map?node=tag:money',
  'reputation?of=rows&who=dev&outcome=failed',
];

export async function fill(user) {
  user.json('import', join(ROOT, 'examples/claude-code'));
  const shop = await fillWithExample(user.folder, user.home);
  const session = claudeSession('markup', { cwd: shop, start: Date.now() - 60_000 });
  const lines = [
    { ...session.prompt(`Show ${MARKUP} ${'long'.repeat(80)}`), gitBranch: MARKUP },
    session.call('a', 'Write', { file_path: join(shop, MARKUP), content: MARKUP }),
    session.result('a', MARKUP),
    session.call('b', MARKUP, { command: MARKUP }),
    session.result('b', MARKUP, true),
  ];
  user.json('import', session.save(user.folder, lines));
  user.json('remember', `Round once, at the end ${MARKUP}`);
  user.json('token', 'create', MARKUP);
  const { repo, entity, lessons } = await fillWork(user, MARKUP);
  DEEPER.push(
    ...['~tax1', '~gat1', '~car1'].map((row) => `board/${entity}/${row}`),
    `memories/${lessons[3]}?act=supersede`,
    `memories/${lessons[2]}?act=forget`,
    'teach/agent/book_visit',
    `teach/run/${await fillTeach(user, MARKUP)}`,
    `health?project=${repo}`,
  );
}
