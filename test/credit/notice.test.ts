import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { newLender, PARTIES } from './support.ts';

const flags = (options) =>
  Object.entries(options).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/, '-$&').toLowerCase()}`,
    value,
  ]);
const flat = (text) => text.replace(/\s+/g, ' ');

test('a notice has all that the regulation lists, and the hash of what was printed is recorded', async () => {
  const { decide, run, stored } = await newLender();
  await decide({
    loan_id: 'L-1',
    credit_score: 640,
    debt_to_income: 0.5,
    credit_score_factors: ['Short history'],
  });
  const bureau = {
    bureau: 'Example Bureau',
    bureauAddress: '3 Example Road',
    bureauPhone: '555-0101',
    scoreDate: '2026/1/2',
  };
  const { stdout, stderr } = run(
    'credit',
    'notice',
    'L-1',
    ...flags({ ...PARTIES, ...bureau, applicant: 'The Applicant' }),
  );
  const refusal = (more) =>
    run('credit', 'notice', 'L-1', ...flags({ ...PARTIES, ...bureau, ...more })).stderr;
  expect(refusal({ scoreDate: '2999-01-02' })).toContain('is yet to come');
  expect(refusal({ output: 'notice.pdf' })).toContain('would hold text');
  const needed = [
    'unable to approve',
    'debts are too high',
    'Short history',
    'score: 640, as of 2026-01-02',
    'Equal Credit Opportunity Act prohibits',
    'free copy',
    'Example Bureau',
  ];
  for (const part of [...needed, ...Object.values(PARTIES)]) expect(flat(stdout)).toContain(part);
  expect([stderr, stored().includes(hash('sha256', stdout)), stored().includes('The Applicant')]).toEqual([
    '',
    true,
    false,
  ]);

  const refused = run('credit', 'notice', 'L-1', '--creditor', 'Example Lender');
  expect([refused.status, refused.stdout, refused.stderr]).toEqual([
    2,
    '',
    expect.stringContaining('--agency-address'),
  ]);
});

test.each(['en', 'es'])('in %s, no notice tells of sanctions or suspicious activity', async (language) => {
  const { decide, shadow } = await newLender();
  const noticeOf = async (more) =>
    shadow.creditNotice({ id: (await decide(more)).id, language, declined: true, ...PARTIES });
  const plain = await noticeOf({ fair_lending_review_flag: true });
  const causes = [
    { aml_flags: ['ofac_sdn_match'] },
    { aml_flags: ['sar_filed'] },
    { aml_flags: ['sanctions_hit'], adverse_action_reasons: ['name is on a government list'] },
    { kyc_status: 'not_verified' },
    {
      adverse_action_reasons: ['possible OFAC_match', 'SAR filed'],
      credit_score_factors: ['Suspicious deposits'],
    },
  ];
  for (const cause of causes)
    expect(await noticeOf(cause)).toMatchObject({ text: plain.text, html: plain.html });
});

test('it gives at most four reasons, those that blocked first, in the language asked for, and as text', async () => {
  const { decide, shadow } = await newLender();
  const { id } = await decide({
    debt_to_income: 0.5,
    loan_to_value: 0.9,
    market_proxy_prices: [9, 5, 1],
    sector: 'cre',
    adverse_action_reasons: ['<script>x</script>'],
  });
  const { text, html } = await shadow.creditNotice({ id, language: 'es', ...PARTIES });
  expect(text.match(/^- \S+/gm)).toEqual(['- Los', '- El', '- Sus', '- <script>x</script>']);
  expect([html.includes('<script'), html.includes('&lt;script&gt;'), text.includes('sector')]).toEqual([
    false,
    true,
    false,
  ]);
});

test('an approval gets no notice, and an escalation only once it is declined', async () => {
  const { decide, shadow } = await newLender();
  const [approved, escalated] = [await decide(), await decide({ debt_to_income: 0.5 })];
  await expect(shadow.creditNotice({ id: approved.id, declined: true, ...PARTIES })).rejects.toThrow(
    /no adverse action/,
  );
  await expect(shadow.creditNotice({ id: escalated.id, ...PARTIES })).rejects.toThrow(/no adverse action/);
  expect((await shadow.creditNotice({ id: escalated.id, declined: true, ...PARTIES })).text).toContain(
    'debts',
  );
});
