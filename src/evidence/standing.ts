// The trust ladder and each anchor in words, for the command and for verify.html.
import type { AnchorResult } from './anchors.ts';
import type { TrustLevel } from './format.ts';

const NAMED_ONLY = 'An anchor names this record, but was not checked. Anyone can make one that does.';

export const MEANINGS: Record<TrustLevel, string> = {
  SELF_SIGNED: 'Only the signer vouches for it, and they could rewrite it and sign again.',
  TIME_ANCHORED_STRUCTURAL: NAMED_ONLY,
  LOG_ANCHORED_STRUCTURAL: NAMED_ONLY,
  TIME_ANCHORED: 'An authority that you trust saw it at a stated time, so it cannot be backdated.',
  LOG_ANCHORED: 'It is in a public log that you trust, from which it cannot be withdrawn.',
};

/** Holds text from the file, so cut and clean it before it is shown. Several anchors may prove the same checkpoint. */
export function describeAnchors(anchors: AnchorResult[]): string[] {
  return [...new Set(anchors.map(describeAnchor))];
}

function describeAnchor(anchor: AnchorResult): string {
  const { kind, anchoredAt } = anchor;
  if (!anchor.ok) return `Not confirmed, so it adds nothing (${kind}: ${anchor.reason}).`;
  if (kind === 'custom') {
    const log = anchor.ofRecorder ? 'the log that the recording machine signed' : 'the signer’s own log';
    return `The session is in ${log}, ${anchor.origin}, of ${anchor.treeSize} events.`;
  }
  if (kind === 'cosignature') {
    return anchoredAt
      ? `Every event before the seal was cosigned at ${anchoredAt} by the witness ${anchor.witness}.`
      : `That log was cosigned by ${anchor.witness}, which is the signer itself and so no outside witness.`;
  }
  if (anchor.trustLevel?.endsWith('_STRUCTURAL')) return `Names this record, but was not checked (${kind}).`;
  const what = anchor.covers === 'events' ? 'Every event before the seal' : 'The whole record';
  const how = kind === 'rekor' ? `logged as Rekor entry ${anchor.logIndex}` : 'timestamped';
  const by = anchor.cmsSignerSubject ? ` by ${anchor.cmsSignerSubject}` : '';
  return `${what} was ${how}${anchoredAt ? ` at ${anchoredAt}` : ''}${by}.`;
}

export function describeRecorder(recordedBy: string): string {
  return `By the signer’s word, it only sealed these events, and the machine with the key ${recordedBy} recorded them.`;
}
