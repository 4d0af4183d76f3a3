import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/credit/engine/policy.ts';
import { loan } from '../credit/support.ts';
import { describeTeam, query } from './support.ts';

describeTeam('credit over a team', (team) => {
  const either = (i) => team.replicas[i % 2];
  const decide = (i, more, headers?) => either(i).post('/api/loan-council', { loan: loan(more) }, headers);
  const idOf = ({ headers }) => headers['x-shadow-decision-id'];
  const stricter = (floor) => {
    const { rules } = DEFAULT_POLICY;
    return JSON.stringify({ ...rules, thresholds: { ...rules.thresholds, fico_floor: floor } });
  };

  test('concurrent decisions on both replicas form one chain', async () => {
    const answers = await Promise.all(Array.from({ length: 80 }, (_, i) => decide(i, { loan_id: `L-${i}` })));
    answers.sort((one, other) => Number.parseInt(idOf(one), 10) - Number.parseInt(idOf(other), 10));
    const attestations = answers.map(({ json }) => json.attestation);
    const { json: chain } = await either(0).post('/api/verify-chain', { attestations });
    expect(chain).toMatchObject({ ok: true, length: 80 });
    expect((await either(1).get(`/api/verify-decisions?head=${chain.head}`)).json).toMatchObject({
      ok: true,
      chains: [{ project: null, decisions: 80, rerun: 80, head: chain.head }],
    });
    expect((await either(1).get(`/api/verify-decisions?head=${'0'.repeat(64)}`)).json.ok).toBe(false);

    const { json: page } = await either(0).get('/api/decisions');
    const { json: rest } = await either(1).get(`/api/decisions?before=${page.next}`);
    expect([...page.decisions, ...rest.decisions].map(({ id }) => id)).toEqual(answers.map(idOf).reverse());
    expect([rest.next, page.verdicts.approve]).toEqual([null, 80]);
    expect((await either(0).get('/api/decisions/L-7')).json).toMatchObject({
      loanId: 'L-7',
      check: { ok: true, rerun: true },
    });
    expect((await either(1).get('/api/verify')).json.ok).toBe(true);
  });

  test.each(['loan-council', 'deliberate'])(
    'a retry of %s on any replica gets the first decision',
    async (path) => {
      const send = (i, amount = 1000) =>
        either(i).post(
          `/api/${path}`,
          { loan: loan({ loan_id: path, amount }) },
          { 'idempotency-key': path },
        );
      const answers = [...(await Promise.all([0, 1, 2, 3].map((i) => send(i)))), await send(0)];
      expect(new Set(answers.map((answer) => `${answer.status} ${idOf(answer)} ${answer.bytes}`)).size).toBe(
        1,
      );
      expect((await send(1, 2000)).status).toBe(409);
      expect((await either(0).get(`/api/decisions?loanId=${path}`)).json.decisions).toHaveLength(1);
    },
  );

  test("a project has its own chain, and sees nothing of another's", async () => {
    const { headers } = await team.token({ roles: ['read', 'write'], projects: ['cars'] });
    const theirs = await decide(0, { loan_id: 'same' }, { 'idempotency-key': 'same' });
    const own = await decide(1, { loan_id: 'same', amount: 5 }, { ...headers, 'idempotency-key': 'same' });
    expect([idOf(own), own.json.attestation.previous_hash]).toEqual([expect.stringMatching(/^1-/), null]);
    expect((await either(0).get('/api/decisions', headers)).json).toMatchObject({
      decisions: [{ id: idOf(own), project: 'cars' }],
      verdicts: { approve: 1 },
    });
    for (const path of [`/${idOf(theirs)}`, '/L-7', `?before=${idOf(theirs)}`, '/%00']) {
      expect((await either(0).get(`/api/decisions${path}`, headers)).status, path).toBe(404);
    }
    expect((await either(0).get('/api/verify-decisions', headers)).json.chains).toMatchObject([
      { decisions: 1 },
    ]);
    expect((await either(0).get('/api/decisions/same')).json.code).toBe('AMBIGUOUS');
  });

  test('a policy that an admin signs is in force at once, on every replica and in every project', async () => {
    const { headers } = await team.token({ roles: ['read', 'write'], projects: ['boats'] });
    expect((await either(0).post('/api/policy', { text: stricter(800) }, headers)).status).toBe(403);
    const { json: signed } = await either(0).post('/api/policy', { text: stricter(800) });
    expect((await decide(1, {}, headers)).json).toMatchObject({
      final_verdict: 'block',
      policy_hash: signed.hash,
    });

    writeFileSync(join(team.operator.folder, 'policy.json'), stricter(600));
    const { hash } = team.operator.json('credit', 'policy', 'sign', 'policy.json');
    expect((await either(0).get('/api/policy', headers)).json).toMatchObject({ hash, inForce: true });
    expect((await decide(0, {}, headers)).json).toMatchObject({
      final_verdict: 'approve',
      policy_hash: hash,
    });
    expect((await either(1).get('/api/verify-decisions', headers)).json.chains).toMatchObject([
      { ok: true, rerun: 2 },
    ]);
  });

  test("an applicant's data is erased in one project, and its chain still verifies", async () => {
    const { operator, database } = team;
    const erase = (...more) => operator.json('erase', '--loan', 'same', '--yes', ...more).payloads;
    expect(erase()).toBe(0);
    expect(erase('--database', database, '--project', 'cars')).toBe(1);
    expect((await either(0).get('/api/decisions/same')).json).toMatchObject({ project: null, erased: false });
    expect(
      (await either(0).get('/api/verify-decisions', { 'shadow-project': 'cars' })).json.chains,
    ).toMatchObject([{ ok: true, erased: [[1, 1]] }]);
  });

  test('a decision that was edited in the database is neither shown nor verified', async () => {
    await query(
      team,
      `UPDATE events SET payload = replace(payload, '"L-7"', '"L-8"') WHERE payload LIKE '%"L-7"%'`,
    );
    for (const path of ['decisions/L-7', 'verify-decisions']) {
      expect((await either(0).get(`/api/${path}`)).json.code).toBe('LEDGER_TAMPERED');
    }
    expect((await either(0).get('/api/verify')).json.logs[0]).toMatchObject({
      ok: false,
      reason: 'payload_changed',
    });
  });
});
