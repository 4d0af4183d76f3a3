import type { VNode } from 'preact';
import { useCallback, useMemo, useState } from 'preact/hooks';
import { notVerified, type Verification } from '../../src/evidence/index.ts';
import { envelopeIn, verifyReceipt } from '../../src/evidence/receipt.ts';
import { members } from '../../src/record/replay/recorded.ts';
import { Summary } from '../session/summary.tsx';
import { Timeline } from '../session/timeline.tsx';
import type { Check } from './checker.ts';
import { readContents } from './contents.ts';
import { type Evidence, statementsIn } from './files.ts';
import { FindingsView } from './findings.tsx';
import { Inputs } from './inputs.tsx';
import { judge, marksFor } from './judgement.ts';
import { Ladder, Witnesses } from './ladder.tsx';
import { judgeReceipt, ReceiptView } from './receipt.tsx';
import { Scope } from './scope.tsx';
import { useAnswer } from './use-answer.ts';
import { useGiven } from './use-given.ts';
import { Verdict } from './verdict.tsx';

export function App({ check, embedded }: { check: Check; embedded?: Evidence }): VNode {
  const given = useGiven(embedded);
  const { bytes: file, problem } = given.evidence ?? {};
  const envelope = useMemo(() => file && envelopeIn(file), [file]);
  const bytes = envelope ? undefined : file;
  const key = given.signer?.key;
  const { roots, revocations } = given;
  const [goTo, setGoTo] = useState<{ result?: Verification; position: number }>();

  const read = useAnswer(useCallback(async (signal) => bytes && readContents(bytes, signal), [bytes]));
  const checked = useAnswer(
    useCallback(
      async (signal) =>
        problem
          ? notVerified('bundle_unreadable', problem)
          : bytes && check({ bytes, key, roots, revocations }, signal),
      [check, bytes, problem, key, roots, revocations],
    ),
  );
  const contents = read?.answer;
  const result = read && checked?.answer;
  const receipt = useMemo(
    () => envelope && verifyReceipt(envelope, { key, revocations: statementsIn(revocations) }),
    [envelope, key, revocations],
  );
  const judgement = useMemo(
    () => (receipt ? judgeReceipt(receipt) : result && judge(result)),
    [receipt, result],
  );
  const marks = result && contents && marksFor(result, contents.events.length);
  // A report leads with its session.
  const isReport = embedded !== undefined && given.evidence === embedded;
  const scope = !receipt && judgement?.verdict !== 'failed' && <Scope />;

  return (
    <main>
      <header class="masthead">
        <p class="label">Shadow</p>
        <h1>{embedded ? 'Record of an AI agent’s session' : 'Verify a record of an AI agent'}</h1>
        <p class="quiet invitation">
          Drop files anywhere on this page. It works offline, and nothing leaves your computer.
        </p>
      </header>
      <Inputs given={given} keyOnly={isReport} />
      <Verdict
        isChecking={Boolean(given.evidence)}
        judgement={judgement}
        marked={marks?.keys().next().value}
        onShow={(position) => setGoTo({ result, position })}
      />
      {embedded && (
        <p class="small quiet">
          This report checks itself with code that came from its sender. For a check that does not rest on
          them, open a copy of verify.html that you got yourself, and drop this file into it.
        </p>
      )}
      {result?.ok && <Ladder result={result} given={given} />}
      {result && judgement?.reason === 'key_revoked' && <Witnesses given={given} />}
      {judgement?.findings && result && contents && (
        <FindingsView result={result} findings={judgement.findings} contents={contents} />
      )}
      {receipt?.receipt && judgement && <ReceiptView receipt={receipt.receipt} judgement={judgement} />}
      {!isReport && scope}
      {judgement?.findings && !contents && <p>This browser cannot show a session so large.</p>}
      {judgement && contents && (
        <section class="session" aria-labelledby="session">
          <h2 id="session">{judgement.caveat ? 'What the file claims' : 'What the record says'}</h2>
          {judgement.caveat && <p class={`caveat ${judgement.tone}`}>{judgement.caveat}</p>}
          <Summary header={members(contents.bundle.header)} steps={contents.steps} />
          <Timeline steps={contents.steps} marks={marks} goTo={goTo?.result === result ? goTo : undefined} />
        </section>
      )}
      {isReport && scope}
    </main>
  );
}
