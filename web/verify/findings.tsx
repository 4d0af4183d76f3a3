// What the check established, and what it could not.
import type { VNode } from 'preact';
import { describeAuthority } from '../../src/evidence/authority.ts';
import { describeDisclosure } from '../../src/evidence/disclosure.ts';
import type { Findings, Verification } from '../../src/evidence/index.ts';
import { describeAnchors, describeRecorder } from '../../src/evidence/standing.ts';
import { members, timeOf } from '../../src/record/replay/recorded.ts';
import { Facts } from '../text/facts.tsx';
import { count, moment, number, oneLine } from '../text/format.ts';
import { Folded } from '../text/text.tsx';
import type { Contents } from './contents.ts';

const UNSIGNED_NAMES: Record<string, string> = {
  spec_version: 'Format name',
  'header.session_ended_at_utc': 'End time',
  'signatures[0].key_id': 'Key name',
  'signatures[0].signed_at_utc': 'Signing time',
  'events[].payload_ref': 'Where each event’s content is kept',
};

interface Props {
  result: Verification;
  findings: Findings;
  contents: Contents;
}

export function FindingsView({ result, findings, contents: { bundle, events } }: Props): VNode {
  const { warnings, unverified } = findings;
  const signature = members(Array.isArray(bundle.signatures) && bundle.signatures[0]);
  const signedAt = findings.profile === 'hardened' ? timeOf(signature.signed_at_utc) : undefined;
  const claims: Record<string, unknown> = {
    spec_version: bundle.spec_version,
    'header.session_ended_at_utc': members(bundle.header).session_ended_at_utc,
    'signatures[0].key_id': signature.key_id,
    'signatures[0].signed_at_utc': signature.signed_at_utc,
  };
  const claimed = (name: string): string =>
    [UNSIGNED_NAMES[name] ?? name, typeof claims[name] === 'string' && oneLine(claims[name])]
      .filter(Boolean)
      .join(': ');

  return (
    <section aria-labelledby="findings">
      <h2 id="findings">What was checked</h2>
      <Facts
        facts={{
          Warnings: warnings.length > 0 && (
            <List tone="amber" noun="warning" lines={warnings.map(({ message }) => oneLine(message))} />
          ),
          Record: findings.disclosure
            ? oneLine(describeDisclosure(findings.disclosure))
            : findings.complete
              ? `Complete: ${count(events.length, 'event')}, up to the end of the session.`
              : `Partial: ${count(events.length, 'event')}. The session may have gone on after them.`,
          Recorder: findings.recordedBy && describeRecorder(findings.recordedBy),
          Key: findings.authority && oneLine(describeAuthority(findings.authority)),
          Content: contentOf(findings.payloads),
          Signed: signedAt !== undefined && `${moment(signedAt)}, by the signer’s own clock.`,
          'Further proof': result.ok ? (
            <List
              noun="proof"
              lines={
                result.anchors.length > 0
                  ? describeAnchors(result.anchors).map((line) => oneLine(line))
                  : ['None attached.']
              }
            />
          ) : (
            bundle.external_anchors !== undefined && 'Checked once you add the signer’s key.'
          ),
          Unverified: unverified.length > 0 && (
            <>
              This bundle’s signature does not cover these, so anyone could have changed them:
              <List noun="field" tone="bulleted" lines={unverified.map(claimed)} />
            </>
          ),
          'Record’s hash': <span class="mono">{oneLine(bundle.batch_root)}</span>,
        }}
      />
    </section>
  );
}

function contentOf({ checked, omitted, removed }: Findings['payloads']): string {
  const parts = [
    checked > 0
      ? `Present and unchanged for ${count(checked, 'event')}.`
      : 'None is in this file, only its hashes.',
    checked > 0 && omitted > 0 && `Left out for ${number(omitted)}.`,
    removed > 0 && `Removed after signing for ${number(removed)}.`,
  ];
  return parts.filter(Boolean).join(' ');
}

function List({ lines, noun, tone }: { lines: string[]; noun: string; tone?: string }): VNode {
  return (
    <Folded items={lines} limit={10} noun={noun}>
      {(shown) => (
        <ul class={tone}>
          {shown.map((line, i) => (
            <li key={i}>{line}</li>
          ))}
        </ul>
      )}
    </Folded>
  );
}
