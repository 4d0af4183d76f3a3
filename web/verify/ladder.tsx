// How far a verified record can be trusted, and where the reader names the witnesses that they trust.
import type { VNode } from 'preact';
import type { TrustLevel, Verified } from '../../src/evidence/index.ts';
import { MEANINGS } from '../../src/evidence/standing.ts';
import { moment, oneLine } from '../text/format.ts';
import { FileButton } from './inputs.tsx';
import type { Given } from './use-given.ts';

const RUNGS: { level: TrustLevel; title: string; kinds?: string[]; needs?: string }[] = [
  { level: 'SELF_SIGNED', title: 'Signed' },
  {
    level: 'TIME_ANCHORED',
    title: 'Timestamped',
    kinds: ['rfc3161-tsa', 'cosignature'],
    needs: 'the root certificate or key of a witness other than the signer',
  },
  { level: 'LOG_ANCHORED', title: 'Publicly logged', kinds: ['rekor'], needs: 'the log’s public key' },
];

export function Ladder({ result, given }: { result: Verified; given: Given }): VNode {
  const { anchors, trustLevel, anchoredAt } = result;
  const isOffered = (kinds: string[] = []): boolean => anchors.some(({ kind }) => kinds.includes(kind));
  const isWitnessed = RUNGS.some(({ kinds }) => isOffered(kinds));
  return (
    <section aria-labelledby="ladder">
      <h2 id="ladder">How far to trust it</h2>
      <ol class="ladder" data-level={trustLevel}>
        {RUNGS.map(({ level, title, kinds, needs }, i) => {
          const isReached = !kinds || anchors.some((anchor) => anchor.trustLevel === level);
          let [state, text] = [
            'Reached',
            kinds || level === trustLevel ? MEANINGS[level] : 'A key that you trust signed it.',
          ];
          if (!isReached && isOffered(kinds))
            [state, text] = [
              'Not confirmed',
              `The record offers proof. It counts only if it holds against ${needs}.`,
            ];
          else if (!isReached) [state, text] = ['Not offered', 'The record has no such proof.'];
          return (
            <li
              key={level}
              class={isReached ? 'rung green' : 'rung quiet'}
              aria-current={level === trustLevel && 'step'}
            >
              <p class="label">{state}</p>
              <h3>
                {i + 1}. {title}
              </h3>
              <p class="small">{text}</p>
            </li>
          );
        })}
      </ol>
      {anchoredAt && (
        <p>A witness that you trust says that these events existed by {moment(Date.parse(anchoredAt))}.</p>
      )}
      {isWitnessed && <Witnesses given={given} />}
    </section>
  );
}

export function Witnesses({ given }: { given: Given }): VNode {
  const { roots } = given;
  return (
    <section class="slot" data-filled={roots.some(({ text }) => text)}>
      <h2>Witnesses that you trust</h2>
      <p class="quiet">
        Certificates and log keys as .pem files, or a cosigner’s key as a text file. Get them from the
        witness, not along with the record.
      </p>
      {roots.map(({ name, problem }, i) => (
        <p key={i} role={problem ? 'alert' : undefined} class={problem ? 'problem amber' : 'name'}>
          {oneLine(name)}
          {problem && `: ${problem}`}
        </p>
      ))}
      <div class="actions">
        <FileButton id="root-files" multiple onFiles={given.takeRoots}>
          Trust a witness
        </FileButton>
        {roots.length > 0 && (
          <button type="button" class="link" onClick={given.clearRoots}>
            Forget them
          </button>
        )}
      </div>
    </section>
  );
}
