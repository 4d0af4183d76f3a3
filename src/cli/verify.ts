import { ShadowError } from '../error.ts';
import { describeAuthority } from '../evidence/authority.ts';
import { describeDisclosure } from '../evidence/disclosure.ts';
import { describeAnchors, describeRecorder, MEANINGS } from '../evidence/standing.ts';
import type { LedgerReport } from '../operations/evidence/ledger.ts';
import type { FileReport } from '../operations/evidence/verify-file.ts';
import { receiptOutcome } from './board/verify.ts';
import type { Handler, Outcome } from './command.ts';
import { withProfile } from './credit/profile.ts';
import { describeGuardClaw } from './guardclaw.ts';
import { count, oneLine, paint, table } from './terminal.ts';

interface Options {
  publicKey?: string;
  checkAnchors?: 'off';
  caTrust?: string;
  rekorKey?: string;
  witnessKey?: string[];
  head?: string;
  since?: string;
  profile?: 'banking-v1';
  revocation?: string[];
}

export const verify: Handler<Options> = async ({ args: [path], options, shadow }) => {
  const {
    publicKey,
    checkAnchors,
    caTrust,
    rekorKey,
    witnessKey: witnessKeys,
    head,
    since,
    profile,
    revocation: revocations,
  } = options;
  if (path === undefined) {
    if (checkAnchors ?? caTrust ?? rekorKey ?? witnessKeys ?? head ?? profile ?? revocations) {
      throw new ShadowError(
        'USAGE',
        'anchors, heads, profiles and revocations are checked in a file',
        'export a session, and verify that',
      );
    }
    const report = await shadow.verify({ publicKey, since });
    return {
      data: report,
      exitCode: Number(!report.ok),
      isFailure: !report.ok,
      text: () => describeLedger(report),
    };
  }
  if (since !== undefined) {
    throw new ShadowError('USAGE', '--since checks the whole ledger, not a file', 'leave out the path');
  }
  const report = await shadow.verifyFile({
    path,
    publicKey,
    revocations,
    checkAnchors,
    caTrust,
    rekorKey,
    witnessKeys,
    head,
    profile,
  });
  return 'receipt' in report ? receiptOutcome(report) : withProfile(fileOutcome(report), report);
};

function describeLedger(report: LedgerReport): string {
  if (!report.ok) {
    const rows = [
      ['  Reason', report.reason],
      ['  Cause', oneLine(report.cause, 400)],
    ];
    return `${paint('red', '✗ Verification failed')}\n${table(rows)}\nNext: ${report.hint}`;
  }
  const facts = table([
    ['  Events', `${count(report.events)} in ${count(report.streams, 'stream')}`],
    ['  Log', report.origin],
    ['  Signer', report.signer],
  ]);
  const completeness =
    report.since === null
      ? 'Completeness is unproven: an older copy of the ledger would verify too.\nNext: keep the output of `shadow checkpoint` elsewhere, and pass it later with --since'
      : `It extends the checkpoint: its first ${count(report.since, 'event')} are all there, unchanged.`;
  return `${paint('green', '✓ Ledger verified')}\n${facts}\n${completeness}`;
}

function fileOutcome(report: FileReport): Outcome {
  const exitCode = report.reason === 'bundle_unreadable' ? 3 : Number(!report.ok);
  return { data: report, exitCode, isFailure: !report.ok, text: () => describeFile(report) };
}

function describeFile(report: FileReport): string {
  const { error, payloads, guardclaw } = report;
  if (guardclaw) return describeGuardClaw(report, guardclaw);
  if (!payloads) {
    const place = report.failedSeq === null ? [] : [['  Event', String(report.failedSeq)]];
    const rows = [
      ['  Reason', String(report.reason)],
      ...place,
      ['  Cause', oneLine(error?.impact ?? '', 300)],
    ];
    return `${paint('red', '✗ Verification failed')}\n${table(rows)}`;
  }
  const absent = [
    ...(payloads.omitted > 0 ? [`${count(payloads.omitted)} not included`] : []),
    ...(payloads.removed > 0 ? [`${count(payloads.removed)} removed after signing`] : []),
  ];
  const facts = [
    ['  Session', oneLine(report.session_id ?? 'unnamed', 130)],
    [
      '  Events',
      `${count(report.event_count ?? 0)}, ${report.complete ? 'complete' : 'partial: no end is proven'}`,
    ],
    ['  Payloads', [`${count(payloads.checked)} checked`, ...absent].join(', ')],
    ['  Signer', String(report.signer)],
    ...(report.recordedBy ? [['  Recorder', describeRecorder(report.recordedBy)]] : []),
    ...(report.authority ? [['  Key', oneLine(describeAuthority(report.authority), 400)]] : []),
    ...(report.disclosure ? [['  Extract', oneLine(describeDisclosure(report.disclosure), 400)]] : []),
    ...(report.trust_level ? [['  Trust', `${report.trust_level}. ${MEANINGS[report.trust_level]}`]] : []),
    ...describeAnchors(report.anchors)
      .slice(0, 20)
      .map((line) => ['  Anchor', oneLine(line, 300)]),
    ...(report.unverified?.length ? [['  Unsigned', report.unverified.join(', ')]] : []),
  ];
  return [
    report.ok
      ? paint('green', '✓ Bundle verified')
      : paint('yellow', '! Not verified: intact, signer unknown'),
    table(facts),
    ...(report.warnings ?? [])
      .slice(0, 20)
      .map(({ message }) => paint('yellow', `! ${oneLine(message, 300)}`)),
    ...(report.ok ? [] : ['Next: get the public key from the signer, and pass it with --public-key']),
  ].join('\n');
}
