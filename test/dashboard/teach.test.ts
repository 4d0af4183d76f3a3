import { expect, test } from 'vitest';
import { newUser } from '../support/shadow.ts';
import { describeWithBrowser } from '../web/support.ts';
import { fillTeach } from './fill-teach.ts';
import { useDashboard } from './support.ts';

describeWithBrowser('the Teach view', () => {
  const suite = useDashboard();

  test('shows a recording, and lets a person settle an uncertain run', async () => {
    const user = newUser();
    const id = await fillTeach(user, 'Earliest');
    const page = await suite.open(await suite.start(user), 'teach?only=uncertain');
    await page.getByText('2 steps').click();
    await page.getByText('click button "Earliest"').waitFor();
    await page.getByRole('table', { name: 'Runs' }).getByRole('link').click();
    await page.getByRole('button', { name: 'It was not' }).click();
    await page.getByText('A person found that it was not submitted').waitFor();
    expect(user.json('teach', 'runs', id)).toMatchObject({ status: 'escalated', isResolved: true });
  }, 120_000);
});
