import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ShadowError } from '../error.ts';
import { describeAuthority } from '../evidence/authority.ts';
import { describeDisclosure } from '../evidence/disclosure.ts';
import { describeAnchors, describeRecorder, MEANINGS } from '../evidence/standing.ts';
import { shadowHome } from '../home.ts';
import { ledgerPath } from '../ledger/keys/files.ts';
import type { LedgerReport } from '../operations/evidence/ledger.ts';
import type { FileReport } from '../operations/evidence/verify-file.ts';
import type { SessionReport } from '../operations/evidence/verify-session.ts';
import { receiptOutcome } from './board/verify.ts';
import type { Handler, Outcome } from './command.ts';
import { withProfile } from './credit/profile.ts';
import { verify as verifyPacket } from './credit/verify.ts';
import { describeGuardClaw } from './guardclaw.ts';
import { count, oneLine, paint, table } from './terminal.ts';
import { ASK_FOR_KEY, signerUnknown, verdictOutcome, verificationFailed } from './verdicts.ts';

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

export const verify: Handler<Options> = async (invocation) => {
  const { args, options, shadow } = invocation;
  const { since, json, witnessKey: witnessKeys, revocation: revocations, ...checks } = options;
  // `--revocation` takes every word after it, the path included.
  const path = args[0] ?? (revocations?.[1] && revocations.pop());
  if (path === undefined) {
    const { publicKey, ...forFiles } = { ...checks, witnessKeys, revocations };
    if (Object.values(forFiles).some(Boolean)) {
      throw new ShadowError(
        'USAGE',
        'anchors, heads, profiles and revocations are checked in a file',
        'export a session, and verify that',
      );
    }
    const report = await inFlatMemory(() => shadow.verify({ publicKey, since }));
    return verdictOutcome(report, () => describeLedger(report));
  }
  if (since !== undefined) {
    throw new ShadowError('USAGE', '--since checks the whole ledger, not a file', 'leave out the path');
  }
  // A packet's page holds no bundle, and is checked with its folder.
  const folder = basename(path) === 'report.html' ? dirname(path) : path;
  const decisions = join(folder, 'evidence', 'decisions.json');
  if (existsSync(path) && existsSync(decisions)) {
    if (Object.keys(options).some((name) => !['json', 'publicKey', 'head', 'revocation'].includes(name))) {
      const cause = `${folder} is a credit packet, and anchors and profiles are checked in a bundle`;
      throw new ShadowError('USAGE', cause, `leave those options out, or name ${decisions}`);
    }
    return verifyPacket({ ...invocation, args: [folder], options: { ...options, revocations } });
  }
  // A word with no folder and no extension may be a session's id. A reader with no ledger is not given one.
  if (!/[./\\]/.test(path) && !existsSync(path) && existsSync(ledgerPath(shadowHome()))) {
    const session = await shadow.verifySession({ id: path }).catch((error) => {
      if (error.code !== 'NOT_FOUND') throw error;
    });
    if (session && Object.keys(options).some((name) => name !== 'json')) {
      const hint = `run \`shadow export ${path} -o session.json\`, and verify that`;
      throw new ShadowError('USAGE', `${path} is a session, and these options are for a file`, hint);
    }
    if (session) return verdictOutcome(session, () => describeSession(session));
  }
  const report = await shadow.verifyFile({ path, witnessKeys, revocations, ...checks });
  return 'receipt' in report ? receiptOutcome(report) : withProfile(fileOutcome(report), report);
};

/** Over a long run, V8 would grow its space for new objects by 30 MB, though nearly none of them lives. */
async function inFlatMemory<Result>(work: () => Promise<Result>): Promise<Result> {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--semi-space-growth-factor=1');
  // Compiled code is kept for one set of flags (precompiled.ts).
  return work().finally(() => setFlagsFromString('--semi-space-growth-factor=2'));
}

function describeLedger(report: LedgerReport): string {
  if (!report.ok) {
    return `${verificationFailed({ Reason: report.reason, Cause: oneLine(report.cause, 400) })}\nNext: ${report.hint}`;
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

function describeSession(report: SessionReport): string {
  if (!report.ok) {
    const { reason, failedSeq, cause } = report;
    return verificationFailed({
      Reason: reason,
      Event: failedSeq?.toString() ?? null,
      Cause: oneLine(cause, 400),
    });
  }
  const facts = table([
    ['  Session', oneLine(report.id, 130)],
    ['  Events', describeEvents(report.events, report.complete)],
    ['  Signer', report.signer],
  ]);
  return `${paint('green', '✓ Session verified in this ledger')}\n${facts}\nNext: \`shadow export\` makes a file that others can verify`;
}

function describeEvents(events: number, isComplete?: boolean): string {
  return `${count(events)}, ${isComplete ? 'complete' : 'partial: no end is proven'}`;
}

function fileOutcome(report: FileReport): Outcome {
  const outcome = verdictOutcome(report, () => describeFile(report));
  return report.reason === 'bundle_unreadable' ? { ...outcome, exitCode: 3 } : outcome;
}

function describeFile(report: FileReport): string {
  const { error, payloads, guardclaw } = report;
  if (guardclaw) return describeGuardClaw(report, guardclaw);
  if (!payloads) {
    return verificationFailed({
      Reason: report.reason,
      Event: report.failedSeq?.toString() ?? null,
      Cause: oneLine(error?.impact ?? '', 300),
    });
  }
  const absent = [
    ...(payloads.omitted > 0 ? [`${count(payloads.omitted)} not included`] : []),
    ...(payloads.removed > 0 ? [`${count(payloads.removed)} removed after signing`] : []),
  ];
  const facts = [
    ['  Session', oneLine(report.session_id ?? 'unnamed', 130)],
    ['  Events', describeEvents(report.event_count ?? 0, report.complete)],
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
    report.ok ? paint('green', '✓ Bundle verified') : signerUnknown(),
    table(facts),
    ...(report.warnings ?? [])
      .slice(0, 20)
      .map(({ message }) => paint('yellow', `! ${oneLine(message, 300)}`)),
    ...(report.ok ? [] : [ASK_FOR_KEY]),
  ].join('\n');
}
