import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { decideLoan } from '../../src/credit/engine/decide.ts';
import { DEFAULT_POLICY } from '../../src/credit/engine/policy.ts';
import { DecisionChain } from '../../src/credit/record.ts';
import { verifyAttestation, verifyChain } from '../../src/index.ts';
import { Context } from '../../src/operations/context.ts';
import { bindOperations } from '../../src/operations/index.ts';
import { fakeSecret } from '../http/support.ts';
import { CLI } from '../support/shadow.ts';
import { loan, newLender, PARTIES } from './support.ts';

test("the answer's attestation covers the loan and all the rest, and concurrent answers form one chain", async () => {
  const { shadow, decide } = await newLender();
  const answers = await Promise.all(Array.from({ length: 30 }, (_, i) => decide({ loan_id: i })));
  const { pem: publicKey } = await shadow.showKey();
  const { attestation, ...rest } = answers[7].body;
  expect(verifyAttestation(attestation, { loan: loan({ loan_id: 7 }) }, rest, { publicKey }).ok).toBe(true);
  expect(attestation.bindings).toEqual({ dictionary_hash: DEFAULT_POLICY.hash });
  const chain = verifyChain(
    answers.map(({ body }) => body.attestation),
    { publicKey },
  );
  expect(await shadow.creditVerify()).toMatchObject({ ok: true, decisions: 30, rerun: 30, head: chain.head });
});

test('several processes at once extend one chain', async () => {
  const { shadow, file, env } = await newLender();
  const path = file('loans.csv', `fico,dti,ltv,amount\n${'700,0.3,0.7,1000\n'.repeat(200)}`);
  await Promise.all(
    [1, 2, 3].map(() => promisify(execFile)(process.execPath, [CLI, 'credit', 'decide', path], { env })),
  );
  expect(await shadow.creditVerify()).toMatchObject({ ok: true, decisions: 600, rerun: 600 });
});

test('a loan is stored unaltered, even with an id like a card number, and one with a secret is not stored', async () => {
  const { shadow, decide, stored } = await newLender();
  const card = ['4111', '1111', '1111', '1111'].join('');
  for (const loan_id of [card, Number(card), `LN-${card}`]) {
    const { id } = await decide({ loan_id });
    expect(await shadow.creditDecision({ id })).toMatchObject({
      request: { loan: { loan_id } },
      check: { rerun: true },
    });
  }
  const secret = fakeSecret();
  const leaks = [
    { loan_id: secret },
    { adverse_action_reasons: [`use ${secret}`] },
    { credit_score_factors: [`card ${card} is overdue`] },
    { kyc_status: secret },
    { borrower_exposure_weights: { [secret]: 1 } },
    { collateral_positions: [{ sector: secret, weight: 1 }] },
  ];
  for (const leak of leaks)
    await expect(decide(leak)).rejects.toThrow(`${Object.keys(leak)[0]} holds what looks like`);
  expect(stored()).not.toContain(secret);
});

test("an applicant's data can be erased, and the chain still verifies and grows", async () => {
  const { shadow, decide, json, stored } = await newLender();
  await decide({ loan_id: 'applicant-7' });
  const gone = await decide({ loan_id: 'applicant-77', credit_score: 611.25 });
  const notice = await shadow.creditNotice({ id: 'applicant-77', ...PARTIES });
  const { head } = await shadow.creditVerify();
  expect(json('erase', '--loan', 'applicant-77', '--yes').payloads).toBe(2);
  expect((await shadow.erase({ loan: 'applicant' })).payloads).toBe(0);
  await decide();
  const { request_commitment, output_commitment } = gone.body.attestation;
  for (const trace of ['applicant-77', '611.25', request_commitment, output_commitment, notice.sha256]) {
    expect(stored().includes(trace), trace).toBe(false);
  }
  expect(await shadow.creditVerify({ head })).toMatchObject({
    ok: true,
    decisions: 3,
    rerun: 2,
    erased: [[2, 2]],
  });
  expect(await shadow.creditDecision({ id: gone.id })).toMatchObject({
    erased: true,
    verdict: 'block',
    loanId: null,
  });
  expect((await shadow.verify()).ok).toBe(true);
});

test('calibration counts decisions and deliberations, but no notice and nothing erased', async () => {
  const { shadow, decide } = await newLender();
  await decide();
  await decide({ loan_id: 'weak', credit_score: 600 });
  await shadow.creditDeliberate({ loan: loan({ credit_score: 610 }) });
  await shadow.creditNotice({ id: 'weak', ...PARTIES });
  const counted = async () => (await shadow.creditCalibration({ persona: 'credit' })).verdicts;
  expect(await counted()).toEqual({ approve: 1, escalate: 0, block: 2 });
  await shadow.erase({ loan: 'weak' });
  expect(await counted()).toEqual({ approve: 1, escalate: 0, block: 1 });
});

test('a changed byte is caught, and nothing is chained to a changed head', async () => {
  const { shadow, decide, tamper } = await newLender();
  const { id } = await decide({ credit_score: 655 });
  tamper(`UPDATE payloads SET text = replace(text, '"credit_score":655', '"credit_score":755')`);
  for (const attempt of [shadow.creditVerify, () => shadow.creditDecision({ id }), decide]) {
    await expect(attempt()).rejects.toThrow(/payload of event 0 .* was changed/);
  }
});

test('a verdict that the rules did not give is caught, although it is properly signed', async () => {
  const { shadow, withLedger } = await newLender();
  const weak = loan({ credit_score: 500 });
  const forged = { ...decideLoan(weak), final_verdict: 'approve' };
  const { id } = withLedger((ledger) =>
    ledger.write((writer) => DecisionChain.in(writer).append(weak, forged, DEFAULT_POLICY)),
  );
  expect(await shadow.creditVerify()).toMatchObject({ ok: false, brokenAt: id });
  expect((await shadow.creditVerify()).reason).toMatch(/give another decision/);
});

test('the chain goes on across a change of key', async () => {
  const { shadow, decide, json } = await newLender();
  const before = await decide();
  json('keys', 'rotate', '--yes');
  const attestations = [before, await decide()].map(({ body }) => body.attestation);
  expect(attestations[1].key_id).not.toBe(attestations[0].key_id);
  expect([(await shadow.verifyChain({ attestations })).ok, (await shadow.creditVerify()).rerun]).toEqual([
    true,
    2,
  ]);
});

test('a head that the chain does not reach fails the check', async () => {
  const { shadow, decide } = await newLender();
  await decide();
  expect((await shadow.creditVerify({ head: 'a'.repeat(64) })).reason).toMatch(/pinned head/);
});

test('a signed policy decides from then on, and older decisions are re-run under their own', async () => {
  const { shadow, decide, policy } = await newLender();
  await decide({ loan_id: 'a', credit_score: 680 });
  await decide({ loan_id: 'b' });
  const path = policy((rules) => {
    rules.thresholds.fico_floor = 660;
    rules.refusal_flags.ofac_sdn_match.push('Own list');
  });
  const { checkpoint } = await shadow.checkpoint();
  const { changes, examined } = await shadow.creditWhatIf({ policy: path });
  expect([examined, changes]).toMatchObject([
    2,
    [{ loanId: 'a', before: { verdict: 'block' }, after: { verdict: 'approve' } }],
  ]);
  expect((await shadow.checkpoint()).checkpoint).toBe(checkpoint);

  await shadow.creditSignPolicy({ path });
  const { body } = await decide({ credit_score: 680 });
  expect([body.final_verdict, body.policy_hash]).toEqual(['approve', hash('sha256', readFileSync(path))]);
  expect((await decide({ aml_flags: ['own_list'] })).body.final_verdict).toBe('refuse_to_serve');
  expect(await shadow.creditVerify()).toMatchObject({ ok: true, rerun: 4 });
});

test('a policy saved on Windows has the same hash, and a faulty one is refused by name', async () => {
  const { shadow, file, policy, decide } = await newLender();
  const path = file('windows.json', `\ufeff${DEFAULT_POLICY.text.replaceAll('\n', '\r\n')}`);
  expect(await shadow.creditPolicy({ path })).toMatchObject({ hash: DEFAULT_POLICY.hash, inForce: true });
  const sign = (edit) => shadow.creditSignPolicy({ path: policy(edit) });
  await expect(sign(({ thresholds }) => Object.assign(thresholds, { dti_ceiling: 36 }))).rejects.toThrow(
    /dti_ceiling/,
  );
  await expect(sign((rules) => Object.assign(rules, { name: fakeSecret() }))).rejects.toThrow(/secret/);
  const citingAge = (rules) => Object.assign(rules, { prohibited_features: [] }).reason_codes.AA01;
  await expect(sign((rules) => Object.assign(citingAge(rules), { feature: 'Age' }))).rejects.toThrow(
    /prohibited feature age/,
  );

  expect((await sign(({ reason_codes }) => delete reason_codes.AA01)).missingCodes).toEqual(['AA01']);
  const settled = await Promise.allSettled([decide(), decide({ credit_score: 500 }), decide()]);
  expect(settled.map(({ reason }) => reason?.code)).toEqual([undefined, 'POLICY_VIOLATED', undefined]);
  expect(await shadow.creditVerify()).toMatchObject({ ok: true, decisions: 2 });
});

test('decisions are listed newest first, a page at a time', async () => {
  const { shadow, decide } = await newLender();
  await Promise.all([1, 2, 3, 4, 5].map((i) => decide({ loan_id: i, credit_score: i % 2 ? 600 : 800 })));
  await shadow.creditNotice({ id: '5', ...PARTIES });
  const ids = ({ decisions }) => decisions.map(({ loanId }) => loanId).join();
  const first = await shadow.creditDecisions({ limit: 3 });
  const second = await shadow.creditDecisions({ limit: 3, before: first.next });
  expect([ids(first), ids(second), second.next, first.verdicts.block]).toEqual(['5,4,3', '2,1', null, 3]);
  expect(ids(await shadow.creditDecisions({ verdict: 'approve' }))).toBe('4,2');
  expect(ids(await shadow.creditDecisions({ loanId: '5' }))).toBe('5');
  expect((await shadow.creditDecision({ id: first.next.slice(0, 4) })).loanId).toBe('3');
});

test("a decision's whole id outranks a loan's, and a loan's outranks the start of a decision's", async () => {
  const { shadow, decide } = await newLender();
  await decide({ loan_id: 'first', credit_score: 600 });
  const [{ id }] = (await shadow.creditDecisions({})).decisions;
  const start = id.slice(0, 4);
  for (const loan_id of [id, start]) await decide({ loan_id, credit_score: 600 });
  for (const [given, loanId, older] of [
    [id, 'first', 0],
    [start, start, 2],
  ]) {
    const shown = await shadow.creditDecision({ id: given });
    const { decision } = await shadow.creditNotice({ id: given, ...PARTIES });
    const { decisions } = await shadow.creditDecisions({ before: given });
    expect([shown.loanId, decision, decisions.length]).toEqual([loanId, shown.id, older]);
  }
});

test('a batch is counted, listed and shown with no index left to catch up', async () => {
  const { shadow, file, home } = await newLender();
  await shadow.creditDecideSheet({
    path: file('loans.csv', `fico,dti,ltv,amount\n${'600,0.3,0.7,1000\n'.repeat(3)}`),
  });
  const steps = [];
  const context = new Context({ home, progress: (text) => steps.push(text) });
  const { creditDecisions, creditDecision } = bindOperations(context);
  const { next, verdicts } = await creditDecisions({ limit: 2 });
  const { decisions } = await creditDecisions({ before: next, verdict: 'block' });
  const { check } = await creditDecision({ id: next });
  expect([verdicts.block, decisions.length, check.ok, steps]).toEqual([3, 1, true, []]);
  await creditDecisions({ loanId: 'L-1' });
  await context.close();
  expect(steps).toHaveLength(1);
  expect(await shadow.verify()).toMatchObject({ ok: true });
});

test('a retry under one key gets the first decision, until that is erased', async () => {
  const { shadow, json } = await newLender();
  const request = { loan: loan({ loan_id: 'L-1' }), idempotencyKey: 'application-1' };
  const [first, second] = await Promise.all([shadow.creditDecide(request), shadow.creditDecide(request)]);
  expect(JSON.stringify(second)).toBe(JSON.stringify(first));
  await expect(shadow.creditDecide({ ...request, loan: loan() })).rejects.toThrow('another request');
  await expect(shadow.creditDeliberate(request)).rejects.toThrow('another request');
  json('erase', '--loan', 'L-1', '--yes');
  await expect(shadow.creditDecide(request)).rejects.toThrow(`decision ${first.id}, which is erased`);
  expect(await shadow.creditVerify()).toMatchObject({ ok: true, decisions: 1 });
});

test('a loan is decided and recorded with the fields that its class computes', async () => {
  class Application {
    get aml_flags() {
      return ['ofac_sdn_match'];
    }
  }
  const { shadow } = await newLender();
  const { attestation, ...decision } = (
    await shadow.creditDecide({ loan: Object.assign(new Application(), loan()) })
  ).body;
  expect(decision.final_verdict).toBe('refuse_to_serve');
  const request = { loan: loan({ aml_flags: ['ofac_sdn_match'] }) };
  const { pem } = await shadow.showKey();
  expect(verifyAttestation(attestation, request, decision, { publicKey: pem }).ok).toBe(true);
});
