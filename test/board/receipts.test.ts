import { createPublicKey } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crypto, dsse } from '@sigstore/core';
import { expect, test } from 'vitest';
import { parsePublicKey } from '../../src/evidence/public-key.ts';
import { verifyReceipt } from '../../src/evidence/receipt.ts';
import { scratch } from '../support/needs.ts';
import { newUser } from '../support/shadow.ts';
import { checkout, failure, git, newProject, planOf, row } from './support.ts';

const typed = (id, result = 'pass (accept)') =>
  `- ${new Date().toISOString().slice(0, 19)}Z ~${id} PROOF it -> ${result}\n`;

test('a receipt verifies in another home with only the public key, and with a standard DSSE library', async () => {
  const project = newProject(planOf(row('a001')));
  const { receipt } = await project.finish('a001');
  const [auditor, { pem }] = [newUser(), await project.shadow.showKey()];
  const exported = project.run('receipt', '~a001').stdout;
  writeFileSync(join(auditor.folder, 'receipt.json'), exported);
  writeFileSync(join(auditor.folder, 'key.pem'), pem);
  expect(auditor.json('verify', 'receipt.json', '--public-key', 'key.pem')).toMatchObject({
    ok: true,
    receipt,
  });
  expect(auditor.run('verify', 'receipt.json')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('signer unknown'),
  });

  const envelope = JSON.parse(exported);
  const payload = Buffer.from(envelope.payload, 'base64');
  const signature = Buffer.from(envelope.signatures[0].sig, 'base64');
  expect(
    crypto.verify(dsse.preAuthEncoding(envelope.payloadType, payload), createPublicKey(pem), signature),
  ).toBe(true);
  expect(JSON.parse(String(payload)).subject[0].digest).toEqual({
    gitCommit: receipt.commit,
    gitTree: receipt.tree,
  });

  const key = parsePublicKey(pem);
  for (let at = 0; at < payload.length; at++) {
    const edited = Buffer.from(payload).fill(payload[at] ^ 1, at, at + 1);
    expect(verifyReceipt({ ...envelope, payload: edited.toString('base64') }, { key }).ok).toBe(false);
  }
  const other = parsePublicKey(auditor.run('keys', 'show', '--pem').stdout);
  expect(verifyReceipt(envelope, { key: other }).reason).toBe('signature_verification_failed');
  for (const bad of [null, {}, { ...envelope, signatures: 7 }, { ...envelope, payload: '!' }])
    expect(verifyReceipt(bad, { key }).ok).toBe(false);
});

test('another clone sees the row as proven and by which key, but not a row that borrows the receipt', async () => {
  const project = newProject(planOf(row('a001'), row('a002')));
  await project.finish('a001');
  const root = scratch();
  git(root, 'clone', '-q', project.root, '.');
  const clone = checkout(root);
  clone.edit('[pending]', '[completed]');
  clone.write({ 'PLAN.receipts/a002.json': clone.read('PLAN.receipts/a001.json') });
  const { fingerprint: signer } = await project.shadow.showKey();
  expect((await clone.view()).rows).toMatchObject([
    { evidence: 'proven', receipt: { signer, isTrusted: false, landed: true } },
    { evidence: 'unproven' },
  ]);
  expect(clone.run('status').stdout).toContain(signer);
});

test('a row that is only typed as completed is unproven, and still satisfies needs', async () => {
  const project = newProject(planOf(row('a001'), row('a002', 'cmd true', ' | needs: ~a001')));
  await project.throw('a001');
  project.write({ 'PLAN.md': project.read().replace('[pending]', '[completed]') + typed('a001') });
  expect((await project.return('a001')).warnings).toEqual([expect.stringContaining('unproven')]);
  expect(await project.view()).toMatchObject({ next: '~a002', rows: [{ evidence: 'unproven' }, {}] });
  expect((await failure(project.shadow.receipt({ repo: project.root, row: 'a001' }))).code).toBe('NOT_FOUND');
});

test('an older file never reopens work, a reused id inherits nothing, and a deleted need stays met', async () => {
  const project = newProject(planOf(row('a001'), row('a002', 'cmd true', ' | needs: ~a001')));
  await project.finish('a001');
  project.git('checkout', '-q', 'HEAD~');
  expect(await project.row('a001')).toMatchObject({ state: 'completed', evidence: 'proven', behind: true });
  project.edit('row a001 works', 'something else');
  expect(await project.row('a001')).toMatchObject({ state: 'pending', availability: 'reachable' });
  project.edit(/.*something else.*/, '');
  expect(await project.view()).toMatchObject({ next: '~a002', findings: [] });
});

test("a read row gets its seat's signed observation, and a gate only a person's", async () => {
  const project = newProject(
    planOf(
      row('a001', 'read a.txt -> nine'),
      row('a002', 'read b.txt -> ten'),
      row('a003', 'gate owner resume: yes'),
    ),
  );
  for (const id of ['a001', 'a002', 'a003']) await project.throw(id);
  await project.return('a001', 'dev', { observed: 'nine lines' });
  project.write({
    'PLAN.md':
      project.read().replaceAll('[pending]', '[completed]') +
      typed('a002', 'ten lines') +
      typed('a003', 'yes'),
  });
  expect((await project.return('a002')).receipt.observation).toBe('ten lines');
  await project.return('a003');
  expect(project.run('answer', 'a003', 'yes').status).toBe(1);
  expect((await project.view()).rows.map(({ evidence }) => evidence)).toEqual([
    'observed',
    'observed',
    'unproven',
  ]);

  await project.shadow.answer({
    repo: project.root,
    row: 'a003',
    answer: 'the prices are right',
    by: 'owner',
  });
  expect(await project.view()).toMatchObject({
    isFinished: true,
    findings: [],
    rows: [{}, {}, { receipt: { kind: 'gate', seat: 'owner' } }],
  });

  const retraction = project.shadow.answer({ repo: project.root, row: 'a003', answer: 'no', by: 'owner' });
  expect((await failure(retraction)).message).toContain('by owner: the prices are right');
  expect((await project.return('a001', 'dev', { observed: 'nine lines' })).reason).toBe('completed');
  expect((await failure(project.return('a001', 'dev', { observed: 'eight' }))).code).toBe('ROW_REFUSED');
  project.edit('row a001 works', 'row a001 is right');
  expect(project.run('status').stdout).toContain('~a001 — its receipt is for other words');
});

test('a receipt from another clone does not get round a pinned proof', async () => {
  const project = newProject(planOf(row('a001', 'cmd ls missing')));
  await project.throw('a001');
  const clone = checkout(scratch(), project.user);
  clone.git('clone', '-q', '--origin', 'source', project.root, '.');
  clone.edit('ls missing', 'ls');
  await clone.finish('a001');
  project.git('pull', '-q', clone.root);
  expect(await project.row('a001')).toMatchObject({ evidence: 'unproven', pinnedProof: 'cmd ls missing' });
});

test('a receipt that is signed after a rotation verifies with the first key', async () => {
  const project = newProject(planOf(row('a001')));
  const { user } = project;
  writeFileSync(join(user.folder, 'first.pem'), user.run('keys', 'show', '--pem').stdout);
  user.json('keys', 'rotate');
  await project.finish('a001');
  const file = join(project.root, 'PLAN.receipts/a001.json');
  expect(newUser().json('verify', file, '--public-key', join(user.folder, 'first.pem')).ok).toBe(true);
});
