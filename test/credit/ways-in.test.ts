import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../http/support.ts';
import { connect } from '../mcp/support.ts';
import { loan, newLender, scriptedModel } from './support.ts';

test('the command, HTTP and MCP give the same decision, with the gate, in one chain', async () => {
  const lender = await newLender();
  const { url } = await scriptedModel(() => 'Approve it.');
  const server = await startServer({
    ...lender,
    env: { ...lender.env, SHADOW_MODEL: 'scripted-1', SHADOW_MODEL_URL: url },
  });
  onTestFinished(() => server.stop());
  expect((await server.get('/api/health')).json.providers_wired).toEqual({
    anthropic: false,
    glm: false,
    openai_compatible: true,
  });
  const { call } = await connect(lender, { args: ['--tools', 'credit'] });
  const request = { loan: loan({ statutory_ineligibility_flag: true }) };
  const answers = [
    lender.json('credit', 'decide', lender.file('loan.json', request.loan)),
    (await server.post('/api/loan-council', request)).json,
    await call('shadow_loan_council', request),
  ];
  const [first, ...others] = answers.map(({ attestation, ...decision }) => decision);
  expect([first.final_verdict, ...others]).toEqual(['refuse_to_serve', first, first]);

  const explained = await server.post('/api/deliberate', {
    loan: loan({ credit_score: 600 }),
    persona: 'compliance',
    scenario: 'lbo',
    question: 'Why?',
    context: '',
    provider: 'local',
  });
  const { attestation, ...response } = explained.json;
  expect([response.verdict, response.rationales[4].text]).toEqual(['block', 'Approve it.']);
  const attested = {
    attestation,
    original_request: { loan: loan({ credit_score: 600 }) },
    original_response: response,
  };
  expect((await server.post('/api/verify-attestation', attested)).json.ok).toBe(true);
  expect((await call('shadow_verify_attestation', { ...attested, original_request: request })).ok).toBe(
    false,
  );
  const attestations = [...answers.map((answer) => answer.attestation), attestation];
  expect((await server.post('/api/verify-chain', { attestations })).json).toMatchObject({
    ok: true,
    links_verified: 3,
    latency_ms: expect.any(Number),
    timestamp: expect.stringMatching(/Z$/),
  });
  const cut = await server.post('/api/verify-chain', { attestations: attestations.toSpliced(1, 1) });
  expect([cut.status, cut.json.broken_at_index]).toEqual([200, 1]);
  expect(
    (await server.get(`/api/decisions/${explained.headers['x-shadow-decision-id']}`)).json.check.rerun,
  ).toBe(true);

  const invalid = { loan: loan({ market_proxy_prices: [100, 0, 99] }) };
  const refusal = {
    error: 'invalid loan',
    validation_errors: [expect.stringMatching(/^market_proxy_prices/)],
  };
  expect(await server.post('/api/loan-council', invalid)).toMatchObject({ status: 400, json: refusal });
  expect(await call('shadow_loan_council', invalid)).toMatchObject({ ...refusal, isError: true });
  expect(
    JSON.parse(lender.run('credit', 'decide', lender.file('loan.json', invalid), '--json').stdout),
  ).toMatchObject(refusal);
  for (const path of ['loan-council', 'deliberate', 'verify-attestation', 'verify-chain']) {
    expect((await server.post(`/api/${path}`, {})).status, path).toBe(400);
  }
});

test('the ten tools answer from what was recorded', async () => {
  const lender = await newLender();
  await lender.shadow.creditSignPolicy({
    path: lender.policy(({ thresholds }) => Object.assign(thresholds, { fico_floor: 680 })),
  });
  await lender.decide({ loan_id: 'a' });
  await lender.decide({ loan_id: 'b', credit_score: 600 });
  const { client, call } = await connect(lender, { args: ['--tools', 'credit'] });
  expect((await client.listTools()).tools).toHaveLength(10);

  const recalled = await call('shadow_recall', { persona: 'credit', scenario: 'lbo', max_results: 1 });
  expect(recalled.entries).toMatchObject([{ loanId: 'b', voices: [{ verdict: 'block' }] }]);
  expect(await call('shadow_calibration', { persona: 'credit' })).toMatchObject({
    n: 0,
    mean_brier: null,
    verdicts: { approve: 1, block: 1 },
  });
  const scored = await call('shadow_calibration', {
    persona: 'credit',
    repaid: { a: true, b: true, unknown: false },
  });
  expect(scored).toMatchObject({ n: 2, mean_brier: expect.closeTo((0.18 ** 2 + 0.82 ** 2) / 2, 9) });
  expect(await call('shadow_scenarios')).toMatchObject({
    thresholds: { fico_floor: 680 },
    recorded: { block: 1 },
  });
  expect(await call('shadow_traceability', { rule: 'fico' })).toMatchObject({
    rule: 'FICO >= 680',
    code: 'AA01',
  });
  expect((await call('shadow_traceability', { rule: 'LTV<=0.80' })).code).toBe('AA03');
  const compared = await call('shadow_disparity', { mode: 'recorded', groups: { a: 'A', b: 'B', c: 'B' } });
  expect(compared).toMatchObject({ rates: [{ ratio: 1 }, { ratio: 0 }], not_recorded: 1 });
  expect(
    (await call('shadow_banking_profile', { bundle: {}, packet: true })).conformance.missing_required,
  ).toContain('integrity');

  const pair = { protected_outcomes: [1, 1, 1, 0, 0], reference_outcomes: [1, 1, 1, 0] };
  expect(await call('shadow_disparity', { mode: 'air', ...pair })).toMatchObject({
    air: 0.8,
    four_fifths_violation: false,
  });
  expect(
    (
      await call('shadow_disparity', {
        mode: 'smd',
        protected_outcomes: [1, 2, 3],
        reference_outcomes: [3, 4, 5],
      })
    ).smd,
  ).toBe(-2);
  const rows = [true, false].map((is_protected) => ({
    outcome: Number(!is_protected),
    is_protected,
    segment: 's',
  }));
  expect((await call('shadow_disparity', { mode: 'segmented_air', rows })).segments.s.air).toBe(0);

  const risk = async (tool, args) => (await call('shadow_risk_tools', { tool, args })).result;
  expect(await risk('historical_var', { prices: [100, 90, 81] })).toBeCloseTo(0.1);
  expect((await risk('concentration_limits', { weights: { x: 0.3, y: 0.2 } })).breaches).toEqual([
    { name: 'x', weight: 0.3 },
  ]);
  const series = { up: [1, 2, 3], down: [3, 2, 1], flat: [0.1, 0.1, 0.1] };
  expect((await risk('correlation_matrix', { return_series: series })).up).toEqual({
    up: 1,
    down: -1,
    flat: null,
  });
  expect(await risk('beta_decomposition', { asset_returns: [3, 5, 7], market_returns: [1, 2, 3] })).toEqual({
    beta: 2,
    alpha: 1,
    residual_std: 0,
  });

  const typed = { name: 'shadow_loan_council_typed', arguments: { loan: loan({ credit_score: 600 }) } };
  expect(await client.callTool(typed)).toMatchObject({
    content: [{ text: expect.stringMatching(/^Verdict: block\. AA01: \w/) }],
    structuredContent: { final_verdict: 'block', attestation: expect.any(Object) },
  });
});

test('a second field of one name cannot clear the first', async () => {
  const { run, file } = await newLender();
  const text = JSON.stringify(loan({ aml_flags: ['sanctions_hit'] })).replace(/}$/, ',\n"aml_flags":[]}');
  const { status, stderr } = run('credit', 'decide', file('loan.json', text));
  expect([status, stderr]).toEqual([1, expect.stringMatching(/line 2 of .* repeats a field/)]);
});

test('HTTP refuses a member that is misplaced or repeated, by name, and decides nothing', async () => {
  const server = await startServer(await newLender());
  onTestFinished(() => server.stop());
  const misplaced = { loan: loan(), aml_flags: ['sanctions_hit'] };
  const repeated = JSON.stringify({ loan: loan({ aml_flags: ['sanctions_hit'] }) }).replace(
    /}}$/,
    ',"aml_flags":[]}}',
  );
  for (const path of ['loan-council', 'deliberate', 'verify-attestation', 'verify-chain']) {
    for (const body of [misplaced, repeated]) {
      const { status, json } = await server.post(`/api/${path}`, body);
      expect([status, json.error], path).toEqual([400, expect.stringContaining('aml_flags')]);
    }
  }
  const deep = `{"loan":${'['.repeat(100_000)}${']'.repeat(100_000)}}`;
  expect((await server.post('/api/loan-council', deep)).status).toBe(400);
  expect(JSON.stringify((await server.get('/api/decisions')).json)).not.toContain('verdict":"');
});
