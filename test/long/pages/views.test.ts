// Every view in the table, empty and full. A new view is covered by its line there, and its data by fill.ts.
import { beforeAll, describe, test } from 'vitest';
import { viewsFor } from '../../../web/dashboard/views.ts';
import { DEEPER, fill } from '../../dashboard/fill.ts';
import { expectDrawn, useDashboard } from '../../dashboard/support.ts';
import { newUser } from '../../support/shadow.ts';
import { describeWithBrowser } from '../../web/support.ts';

const DESK = { width: 1280, height: 800 };
const CASES = [
  { name: 'empty', isFull: false, colorScheme: 'light', viewport: DESK },
  { name: 'full', isFull: true, colorScheme: 'light', viewport: DESK },
  { name: 'phone', isFull: true, colorScheme: 'dark', viewport: { width: 375, height: 720 } },
];

describeWithBrowser('every view', () => {
  const suite = useDashboard();
  const servers = {};
  beforeAll(async () => {
    const user = newUser();
    await fill(user);
    [servers.false, servers.true] = await Promise.all([suite.start(), suite.start(user)]);
  });

  describe.each(CASES)('$name', ({ name, isFull, ...options }) => {
    test('is drawn, fits the window, keeps recorded text as text and has no serious axe finding', async () => {
      const page = await suite.open(servers[isFull], '', options);
      await expectDrawn(page, [...viewsFor(false).map(({ path }) => path), ...(isFull ? DEEPER : [])], name);
    }, 240_000);
  });
});
