import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { DECISIONS } from '../../src/credit/streams.ts';
import { OWN_PREFIX } from '../../src/ledger/streams.ts';
import { newUser } from '../support/shadow.ts';
import { newLender, PARTIES } from './support.ts';

async function withPacket() {
  const lender = await newLender();
  const { decide, shadow, file, folder, json } = lender;
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2026, 5, 1, 12) });
  await decide({ loan_id: 'earlier-applicant' });
  vi.setSystemTime(new Date(2026, 6, 1, 12));
  const scores = { a1: 800, a2: 800, b1: 800, b2: 655, c1: 600 };
  for (const [loan_id, credit_score] of Object.entries(scores)) await decide({ loan_id, credit_score });
  await shadow.creditNotice({ id: 'b2', ...PARTIES });
  vi.useRealTimers();
  await shadow.erase({ loan: 'c1' });
  json('keys', 'rotate', '--yes');
  const groups = file('groups.csv', 'Loan ID;Cohort\na1;<b>A\na2;<B>a\n="b1";Bravo\nb2;Bravo\nc1;Bravo\n');
  const output = join(folder, 'packet');
  const report = await shadow.creditReport({
    since: '2026-07-01',
    until: '2026-07-01',
    groups,
    groupColumn: 'cohort',
    output,
  });
  return { ...lender, report, output, read: (name) => readFileSync(join(output, name), 'utf8') };
}

test("a packet holds the period's figures and loans, and no other loan or any group", async () => {
  const { report, read, stored, shadow, output } = await withPacket();
  expect(report).toMatchObject({
    decisions: 5,
    erased: 1,
    withoutNotice: 1,
    verdicts: { approve: 3, block: 2 },
    reasons: [{ code: 'AA01', decisions: 2 }],
    policies: [{ decisions: 5, signedAt: null }],
    groups: {
      ungrouped: 1,
      rates: [
        { decided: 2, ratio: 1 },
        { group: 'Bravo', ratio: 0.5, belowFourFifths: true },
      ],
    },
  });
  expect(read('report.html')).toContain('&lt;b&gt;A');
  expect(read('decisions.csv').trim().split('\r\n')).toHaveLength(6);
  expect(read('evidence/decisions.json') + read('decisions.csv')).not.toMatch(/earlier-applicant|Bravo/);
  expect(stored()).not.toContain('Bravo');
  expect((await shadow.erase({ loan: 'b2', dryRun: true })).unreachable).toMatchObject([{ path: output }]);
  await expect(shadow.creditReport({ output })).rejects.toThrow(/not empty/);
});

test('an examiner with only the key re-runs the packet, and catches a changed byte or a hidden loan', async () => {
  const { output, read } = await withPacket();
  const examiner = newUser();
  const verify = (...more) => JSON.parse(examiner.run('credit', 'verify', output, '--json', ...more).stdout);
  const key = ['--public-key', join(output, 'signer.pem')];
  const withKey = () => verify(...key);
  expect(examiner.run('verify', output, ...key).stdout).toContain('Decisions verified');
  expect(withKey()).toMatchObject({
    ok: true,
    decisions: 6,
    rerun: 4,
    erased: [
      [1, 1],
      [6, 6],
    ],
  });
  expect([verify().ok, existsSync(join(examiner.home, 'ledger.db'))]).toEqual([false, false]);

  const [path, text] = [join(output, 'evidence/decisions.json'), read('evidence/decisions.json')];
  writeFileSync(path, text.replace('credit_score\\":655', 'credit_score\\":755'));
  expect(withKey().reason).toMatch(/payload of event 4 was changed/);
  const bundle = JSON.parse(text);
  writeFileSync(path, JSON.stringify({ ...bundle, payloads: bundle.payloads.with(4, null) }));
  expect(withKey().reason).toMatch(/removed after it was signed/);
});

test("`verify` takes a packet's page for its folder, applies a revocation, and names what it cannot do", async () => {
  const { output, folder, json } = await withPacket();
  const examiner = newUser();
  const key = ['--public-key', join(output, 'signer.pem')];
  const verify = (...args) => JSON.parse(examiner.run('verify', '--json', ...key, ...args).stdout);
  expect(verify(join(output, 'report.html'))).toMatchObject({ ok: true, decisions: 6 });
  const revocation = join(folder, 'revocation.json');
  json('keys', 'revoke', '-o', revocation, '--yes');
  expect(verify(output, '--revocation', revocation).reason).toMatch(/is revoked/);
  expect(verify('--revocation', revocation, output).reason).toMatch(/is revoked/);
  expect(verify(output, '--profile', 'banking-v1').reason).toMatch(/is a credit packet/);
});

test('a change to the page, the spreadsheet, a policy or the notices is caught too', async () => {
  const { shadow, output, read, report } = await withPacket();
  const edits = [
    ['report.html', 'Bravo', 'Alpha'],
    ['decisions.csv', 'block', 'approve'],
    ['decisions.csv', /.*,b2,.*\r\n/, ''],
    ['decisions.csv', /$/, '7-00000000,,d1\r\n'],
    [`policies/${report.policies[0].hash.slice(0, 12)}.json`, '700', '600'],
    ['evidence/notices.json', '\\"b2\\"', '\\"b1\\"'],
  ];
  for (const [name, from, to] of edits) {
    const text = read(name);
    writeFileSync(join(output, name), text.replace(from, to));
    expect((await shadow.creditVerify({ path: output })).reason).toContain(join(output, name));
    writeFileSync(join(output, name), text);
  }
  expect(await shadow.creditVerify({ path: output })).not.toHaveProperty('unsigned');
  rmSync(join(output, 'evidence/report.json'));
  expect(await shadow.creditVerify({ path: output })).toMatchObject({
    ok: false,
    reason: expect.stringContaining('the signature of report.html, is missing'),
  });
});

test('a packet with partial seals and no signed page, as 0.1.0 wrote, verifies with its page unchecked', async () => {
  const { shadow, output } = await withPacket();
  for (const name of ['decisions.csv', 'evidence/report.json', 'evidence/decisions.json'])
    rmSync(join(output, name));
  await shadow.export({ id: OWN_PREFIX + DECISIONS, output: join(output, 'evidence/decisions.json') });
  expect(await shadow.creditVerify({ path: output })).toMatchObject({ ok: true, unsigned: ['report.html'] });
});
