import { expect, test } from 'vitest';
import { newLedger } from '../otel/support/requests.ts';
import { claudeSession } from '../support/claude-lines.ts';
import { newUser } from '../support/shadow.ts';

test('text that was changed in the database is refused or marked, never shown as recorded', async () => {
  const [user, session] = [newUser(), claudeSession()];
  const shadow = await newLedger(user.home);
  const here = { projectDir: user.folder };
  await shadow.import({ paths: [session.save(user.folder, [session.prompt('refund 17 dollars')])] });
  await shadow.remember({ content: 'refund 17 dollars', ...here });
  const loan = {
    loan_id: '17 dollars',
    credit_score: 742,
    debt_to_income: 0.3,
    loan_to_value: 0.7,
    amount: 1,
  };
  await shadow.creditDecide({ loan });
  await shadow.reindex();
  user.tamper("UPDATE payloads SET text = replace(text, '17 dollars', '71 dollars')");

  for (const read of [
    () => shadow.search({ query: 'refund' }),
    () => shadow.recall({ query: 'refund', ...here }),
    () => shadow.brief(here),
    () => shadow.creditDecisions(),
  ])
    await expect(read()).rejects.toMatchObject({ code: 'LEDGER_TAMPERED' });
  const { steps } = await shadow.replayPage({ id: session.id, place: 0 });
  expect(steps.filter(({ event }) => event.isChanged).map(({ event }) => event.type)).toEqual(['prompt']);
});
