// A small home that holds every kind of event, with its exports and the answers that it gave.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fillWithExample } from '../../scripts/example.ts';
import { EVENT_TYPES } from '../../src/evidence/format.ts';
import { openShadow } from '../../src/index.ts';
import { newAuthority } from '../anchors/authority.ts';
import { startRekor } from '../anchors/rekor-stand-in.ts';
import { newUser, ROOT } from '../support/shadow.ts';

export const SESSION = '65993257';

const KINDS = {
  anchor: 'checkpoint key',
  board: 'accept approve claim fail import priority register release renew',
  credit: 'decision notice policy',
  key: 'delegate revoke rotate',
  ledger: 'erase',
  memory: 'approve brief corroborate draft recall reject remember retract',
  restore: 'begin',
  token: 'create revoke',
};

export const TYPES = [
  ...EVENT_TYPES,
  ...Object.entries(KINDS).flatMap(([kind, names]) => names.split(' ').map((name) => `${kind}.${name}`)),
];

/** Questions whose answers depend on neither the day nor the folder. */
export function answersOf(user) {
  const sessions = user.json('sessions');
  const inShop = (...args) =>
    JSON.parse(user.runIn(join(user.folder, 'storefront'), ...args, '--json').stdout);
  return {
    sessions,
    timeline: user.json('show', SESSION).timeline,
    hits: user.json('search', 'round'),
    tokens: user.json('cost').total.tokens,
    decisions: user.json('credit', 'decisions'),
    bearers: user.json('token', 'list'),
    firstKey: user.json('keys', 'show', '--first').pem,
    lessons: inShop('recall', 'money')
      .map(({ id, content }) => ({ id, content }))
      .sort((one, other) => one.id.localeCompare(other.id)),
  };
}

export async function makeSample() {
  const user = newUser();
  const { folder, home } = user;
  const shop = await fillWithExample(folder, home);
  const shadow = await openShadow({ home });
  const run = (...args) => {
    const { status, stdout, stderr } = user.runIn(shop, ...args, '--json');
    if (status !== 0) throw new Error(`shadow ${args.join(' ')}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  };
  const out = (name) => join(folder, 'exports', name);
  mkdirSync(out(''));
  writeFileSync(out('signer.pem'), run('keys', 'show').pem);

  await addSessions(shadow, run, folder);
  await addBoard(shadow, run, user, shop);
  addOlderPlan(user);
  await addLessons(shadow, run);
  addCredit(run, folder);
  run('token', 'revoke', run('token', 'create', 'old').id);
  run('token', 'create', 'reader', '--scope', 'read');
  run('erase', SESSION, '--event', '1', '--yes');
  await shadow.close();

  run('backup', join(folder, 'backup.db'));
  run('restore', join(folder, 'backup.db'), '--yes');
  run('keys', 'delegate', 'ci', '-o', join(folder, 'ci.pem'));
  run('keys', 'revoke', 'ci', '-o', out('revocation.json'), '--yes');
  run('keys', 'rotate', '--yes');
  await addAnchors(home, out);

  run('export', SESSION, '-o', out('session.json'));
  run('export', SESSION, '--no-payloads', '-o', out('hashes.json'));
  run('export', SESSION, '--event', '2', '-o', out('event.json'));
  run('receipt', '~c0a1', '-o', out('receipt.json'));
  writeFileSync(out('checkpoint'), user.run('checkpoint').stdout);
  writeFileSync(join(folder, 'answers.json'), JSON.stringify(answersOf(user)));
  for (const spare of ['.shadow/replaced', 'storefront/.git/hooks', 'transcripts', 'ci.pem']) {
    rmSync(join(folder, spare), { recursive: true, force: true });
  }
  return folder;
}

async function addSessions(shadow, run, folder) {
  cpSync(join(ROOT, 'examples/claude-code'), join(folder, 'transcripts/a'), { recursive: true });
  cpSync(join(ROOT, 'test/fixtures/claude-code/compact/transcripts'), join(folder, 'transcripts/b'), {
    recursive: true,
  });
  run('import', join(folder, 'transcripts'));

  const observer = await shadow.observer({ agent: 'refund-bot', cwd: folder });
  await observer.execution('refund', { order: 12 }, { nonce: '6f1c0a52e9d84b7fa3c25d90b17e48c6' });
  await shadow.postSession({
    session: {
      agent: { name: 'billing', version: '2' },
      environment_fingerprint: { os: 'linux', node_version: 'v22' },
    },
    events: EVENT_TYPES.filter((type) => !type.startsWith('session_')).map((event_type) => ({
      event_type,
      actor: 'agent',
      payload: {},
    })),
    idempotencyKey: 'order-17',
  });
  const span = {
    traceId: 'ab'.repeat(16),
    spanId: 'cd'.repeat(8),
    name: 'chat',
    startTimeUnixNano: `${Date.now()}000000`,
    attributes: [{ key: 'gen_ai.operation.name', value: { stringValue: 'chat' } }],
  };
  await shadow.recordTelemetry({
    signal: 'traces',
    body: { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] },
  });
}

async function addBoard(shadow, run, user, repo) {
  const plan = join(repo, 'PLAN.md');
  const setProof = (from, to) => {
    writeFileSync(
      plan,
      readFileSync(plan, 'utf8').replace(`~c0a2 (DoD) | proof: ${from}`, `~c0a2 (DoD) | proof: ${to}`),
    );
    commitIn(repo, 'Change a proof');
  };
  run('priority', '--value', '1');
  run('throw', '~c0a2', '--by', 'codex');
  setProof('cmd node check.js', 'cmd node missing.js');
  const { pin } = await shadow.approve({ repo, row: '~c0a2' });
  await shadow.approve({ repo, row: '~c0a2', pin });
  user.runIn(repo, 'accept', '~c0a2', '--by', 'codex');
  run('return', '~c0a2', '--by', 'codex');
}

/** A plan with a row that was finished before Shadow saw it. */
function addOlderPlan(user) {
  const repo = join(user.folder, 'archive');
  execFileSync('git', ['init', '-q', '--template=', repo]);
  const plan = `# Archive

## Brief

- Project: archive

## Tasks

### Start
- [completed] Old orders are kept ~e0a1 | proof: cmd true
- [pending] Old orders can be found ~e0a2 (DoD) | proof: cmd true

## Progress

- 2026-01-01T00:00:00Z ~e0a1 PROOF true -> pass (accept)
`;
  writeFileSync(join(repo, 'PLAN.md'), plan);
  commitIn(repo, 'Plan the archive');
  user.runIn(repo, 'throw', '~e0a2', '--by', 'codex');
}

function commitIn(cwd, message) {
  const author = ['-c', 'user.name=Example', '-c', 'user.email=example@example.com'];
  execFileSync('git', ['add', 'PLAN.md'], { cwd });
  execFileSync('git', [...author, 'commit', '-qam', message], { cwd });
}

async function addLessons(shadow, run) {
  run('remember', 'Keep money in whole cents, and round once, after tax.', '--agent', 'gemini-cli');
  run('memory', 'retract', run('remember', 'Money is kept in floats.').id);
  run('forget', run('remember', 'The money account is 20417.').id, '--yes');
  run('memory', 'reject', run('memory', 'draft', 'Skip the tests on Fridays.').id);
  const { id } = run('memory', 'draft', 'Refund money to the card that paid.', '--mode', 'agent');
  await shadow.approveDraft({ id });
  run('brief');
}

function addCredit(run, folder) {
  run('credit', 'decide', join(ROOT, 'examples/credit/loans.csv'), '-o', join(folder, 'decisions.csv'));
  const lender = ['creditor', 'creditor-address', 'creditor-phone', 'agency', 'agency-address'];
  run('credit', 'notice', 'L-1002', ...lender.flatMap((name) => [`--${name}`, `The ${name}`]));
}

async function addAnchors(home, out) {
  const authority = newAuthority();
  const [tsa, rekor] = [await authority.serve(), await startRekor(1)];
  const shadow = await openShadow({ home });
  await shadow.anchor({ tsa: tsa.url, rekor: rekor.url });
  await shadow.close();
  cpSync(authority.root.path, out('authority.pem'));
  writeFileSync(out('rekor.pem'), rekor.pem);
}
