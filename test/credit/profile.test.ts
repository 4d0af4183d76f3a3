import { generateKeyPairSync, hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { checkBankingProfile } from '../../src/credit/banking-profile.ts';
import { DEFAULT_POLICY } from '../../src/credit/engine/policy.ts';
import { appendEvent, createSession, sealSession } from '../../src/index.ts';
import { loan, newLender } from './support.ts';

const keys = generateKeyPairSync('ed25519');
const pem = keys.publicKey.export({ type: 'spki', format: 'pem' });
const DENIAL = { decision: 'block', reason_codes: ['AA01'], dictionary_hash: DEFAULT_POLICY.hash };

function bundleOf(
  output,
  { without, review = {}, source = {}, models = [{ model_id: 'rules', provider: 'lender' }] } = {},
) {
  const environmentFingerprint = { os: 'linux', node_version: 'v20' };
  const agent = { name: 'underwriter', version: '1' };
  const session = createSession({
    agent,
    models,
    environmentFingerprint,
    keyId: 'k',
    privateKey: keys.privateKey,
  });
  for (const [event_type, payload] of Object.entries({
    tool_call: source,
    model_output: output,
    human_approval: review,
  })) {
    if (event_type !== without) appendEvent(session, { event_type, actor: 'agent', payload });
  }
  return sealSession(session);
}

test.each([
  [DENIAL, {}, []],
  [{ decision: 'approve' }, {}, []],
  [DENIAL, { without: 'human_approval', models: [] }, ['model_tool_manifest', 'human_review']],
  [DENIAL, { without: 'tool_call' }, ['input_data_as_of']],
  [{ decision: 'not approved' }, {}, ['principal_reason_codes', 'reason_code_dictionary_version']],
  [{ ...DENIAL, reason_codes: [1, 2, 3, 4, 5] }, {}, ['principal_reason_codes']],
  [{ ...DENIAL, dictionary_hash: 'a'.repeat(64) }, {}, ['reason_code_dictionary_version']],
])('%j with %j lacks %j', async (output, options, missing) => {
  const { shadow } = await newLender();
  const { conformance } = await shadow.bankingProfile({ bundle: bundleOf(output, options), public_key: pem });
  expect([conformance.pass, conformance.missing_required]).toEqual([missing.length === 0, missing]);
});

test('verify exits 0 within the profile, 4 short of it, 1 for a changed bundle and 2 for an unknown profile', async () => {
  const { run, file } = await newLender();
  const verify = (bundle, profile = 'banking-v1') => {
    const { status, stdout } = run(
      'verify',
      file('b.json', bundle),
      '--public-key',
      file('k.pem', pem),
      '--profile',
      profile,
      '--json',
    );
    return [status, JSON.parse(stdout).profile?.pass];
  };
  const good = bundleOf(DENIAL);
  expect(verify(good)).toEqual([0, true]);
  expect(verify(bundleOf(DENIAL, { without: 'human_approval' }))).toEqual([4, false]);
  expect(verify(JSON.stringify(good).replace('AA01', 'AA02'))).toEqual([1, false]);
  expect(verify(good, 'other')).toEqual([2, undefined]);
});

test('a seal that is unproven supplies no field', () => {
  const bundle = bundleOf({ decision: 'block', reason_codes: ['AA01'] });
  bundle.events.at(-1).extensions.dictionary_hash = DEFAULT_POLICY.hash;
  const missing = (warnings) => checkBankingProfile(bundle, () => true, warnings).missing_required;
  expect(missing([])).toEqual([]);
  expect(missing([{ code: 'seal_unproven', seq: bundle.events.length - 1 }])).toEqual([
    'reason_code_dictionary_version',
  ]);
});

// Its members are in order, so JSON.stringify gives its canonical form.
const MAP = {
  document_hash: `sha256:${'ab'.repeat(32)}`,
  entries: [],
  parser: 'ocr',
  source_map_version: '1.1.0',
};
const BOUND = { source_map_hash: `sha256:${hash('sha256', JSON.stringify(MAP))}` };
const reviewed = (reviewer_interaction) => ({ review: { reviewer_interaction } });

test.each([
  [{}, {}, {}],
  [{ citations: ['12 CFR 1002.9'] }, {}, { source_citations: 'present' }],
  [{ retention_until: '2029-02-01' }, {}, { retention_status: 'present' }],
  [{}, reviewed({ decision: 'approved' }), { reviewer_interaction: 'present' }],
  [{}, reviewed({ decision: 'rejected' }), {}],
  [
    {},
    reviewed({ decision: 'rejected', override_rationale: 'Old data' }),
    { reviewer_interaction: 'present' },
  ],
  [BOUND, { source: MAP }, { document_source_traceability: 'present' }],
  [BOUND, { source: { ...MAP, parser: 'other' } }, {}],
  [BOUND, {}, { document_source_traceability: 'unknown' }],
])('recommended fields add to coverage, and fail nothing: %j, %j', (output, options, found) => {
  const { pass, fields, coverage_pct } = checkBankingProfile(
    bundleOf({ ...DENIAL, ...output }, options),
    () => true,
    [],
  );
  const recommended = fields.filter(({ level, status }) => level === 'recommended' && status !== 'missing');
  expect(Object.fromEntries(recommended.map(({ id, status }) => [id, status]))).toEqual(found);
  expect([pass, coverage_pct]).toEqual([true, Object.values(found).includes('present') ? 77 : 69]);
});

test('nothing that a revoked key signed passes: a bundle, an attestation or a chain', async () => {
  const { shadow, json, file } = await newLender();
  const { attestation, ...original_response } = (await shadow.creditDecide({ loan: loan() })).body;
  const events = ['tool_call', 'model_output', 'human_approval'].map((event_type) => ({
    event_type,
    actor: 'agent',
    payload: {},
  }));
  const session = {
    agent: { name: 'underwriter', version: '1' },
    models: [{ model_id: 'rules', provider: 'lender' }],
    environment_fingerprint: { os: 'linux', node_version: 'v20' },
  };
  const { bundle } = await shadow.postSession({ session, events });
  const { pem: public_key } = await shadow.showKey();
  const verdicts = async (key) => [
    (await shadow.bankingProfile({ bundle, ...key })).conformance.pass,
    (
      await shadow.verifyAttestation({
        attestation,
        original_request: { loan: loan() },
        original_response,
        ...key,
      })
    ).ok,
    (await shadow.verifyChain({ attestations: [attestation], ...key })).ok,
  ];
  json('keys', 'rotate', '--yes');
  expect(await verdicts({})).toEqual([true, true, true]);
  json('keys', 'revoke', file('old.pem', public_key), '--yes');
  for (const key of [{}, { public_key }]) expect(await verdicts(key)).toEqual([false, false, false]);
  expect((await shadow.creditVerify({})).ok).toBe(true);
});
