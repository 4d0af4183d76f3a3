import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { count, oneLine } from '../text/format.ts';
import type { Judgement } from './judgement.ts';
import { Sentence } from './sentence.tsx';

const ICONS = {
  green: 'M6.5 12.5l3.8 3.8 7.2-8.3',
  amber: 'M12 6.5v7M12 17.5v.01',
  red: 'M8 8l8 8M16 8l-8 8',
};

interface Props {
  isChecking: boolean;
  judgement?: Judgement;
  /** An event that the reader can go to. */
  marked?: number;
  onShow: (position: number) => void;
}

/** Always in the page, even when empty: a screen reader announces only changes to a region that it knows. */
export function Verdict({ isChecking, judgement, marked, onShow }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  // On a phone the verdict is below the inputs, out of sight.
  useEffect(() => {
    if (judgement) box.current?.scrollIntoView({ block: 'nearest' });
  }, [judgement]);
  if (!judgement) {
    return (
      <div ref={box} role="status" class={isChecking ? 'verdict' : undefined}>
        {isChecking && <h2>Checking…</h2>}
      </div>
    );
  }
  const { verdict, tone, reason, headline, meaning, findings, signer, cause, failedSeq } = judgement;
  return (
    <div
      ref={box}
      role="status"
      class={`verdict ${tone}`}
      data-verdict={verdict}
      data-reason={reason}
      data-seq={failedSeq}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <circle cx="12" cy="12" r="12" />
        <path d={ICONS[tone]} />
      </svg>
      <h2>{headline}</h2>
      {cause && (
        <p class="cause">
          <Sentence text={oneLine(cause)} />
        </p>
      )}
      <p>
        <Sentence text={meaning} />
      </p>
      {findings && findings.warnings.length > 0 && reason !== 'removed_after_signing' && (
        <p class="cause">It comes with {count(findings.warnings.length, 'warning')}, shown below.</p>
      )}
      {signer && (
        <p class="small">
          Signer’s fingerprint: <span class="mono">{signer}</span>
        </p>
      )}
      {verdict === 'failed' && (
        <p class="small">
          Reason code: <span class="mono">{reason}</span>
        </p>
      )}
      {marked !== undefined && (
        <button type="button" onClick={() => onShow(marked)}>
          Show event {marked}
        </button>
      )}
    </div>
  );
}
