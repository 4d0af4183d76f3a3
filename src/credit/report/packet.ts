// An examiner's packet is a folder: a page, a spreadsheet, the policies, and the signed evidence for them all.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '#crypto';
import { ShadowError } from '../../error.ts';
import { keysOf, signStatement } from '../../evidence/key-chain.ts';
import { toPem } from '../../evidence/public-key.ts';
import { toRanges } from '../../evidence/ranges.ts';
import { replaceFile, unwritable } from '../../files.ts';
import { noteCopy } from '../../ledger/erasure/copies.ts';
import { eventsOf } from '../../ledger/events.ts';
import { exportStream } from '../../ledger/export.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Stream } from '../../ledger/streams.ts';
import { entryOf } from '../decisions.ts';
import { Policies } from '../policies.ts';
import { DECISIONS, NOTICES, POLICIES, streamOf } from '../streams.ts';
import { HEADER, LISTING, lineOf } from './listing.ts';
import { type Report, reportPage } from './page.ts';

export const PAGE = 'report.html';

export function evidencePath(folder: string, stream: string): string {
  return join(folder, 'evidence', `${stream.replace('credit/', '')}.json`);
}

export function policyPath(folder: string, hash: string): string {
  return join(folder, 'policies', `${hash.slice(0, 12)}.json`);
}

interface Packet {
  folder: string;
  report: Report;
  isWanted(at: string): boolean;
  warn(text: string): void;
}

/** Call it inside the `ledger.read` that made the report. No loan from outside the period is in the packet. */
export function writePacket(ledger: Ledger, { folder, report, isWanted, warn }: Packet): void {
  makeFolders(folder);
  let decisions = null;
  for (const name of [DECISIONS, POLICIES, NOTICES]) {
    const stream = streamOf(ledger, name);
    if (!stream) continue;
    const withheld = name === POLICIES ? [] : toRanges(outside(ledger, stream, isWanted));
    // Sealed as complete, which also says, where it cannot be stripped, that the page is signed.
    const endedAt = name === DECISIONS ? report.madeAt : undefined;
    const { text, parts } = exportStream(ledger, stream, { payloads: true, withheld, endedAt });
    replaceFile(evidencePath(folder, name), text);
    if (name === DECISIONS) decisions = parts.sealed.batchRoot;
    const { length } = stream;
    noteCopy(
      ledger.home,
      folder,
      { kind: 'export', stream: stream.name, length, omitted: parts.omitted },
      warn,
    );
  }
  const policies = Policies.of(ledger);
  for (const { hash } of report.policies) {
    const text = policies.find(hash)?.text;
    if (text) replaceFile(policyPath(folder, hash), text);
  }
  replaceFile(join(folder, LISTING), sheetOf(ledger, isWanted));
  // The first key leads to every later one.
  replaceFile(join(folder, 'signer.pem'), toPem(keysOf(ledger.signer)[0] ?? ledger.signer.publicKey));
  // Its figures for groups come from a file that is not evidence, so the page cannot be checked by making it again.
  const page = reportPage(report);
  replaceFile(join(folder, PAGE), page);
  const statement = signStatement({ type: 'report', sha256: sha256(page), decisions }, ledger.signer);
  replaceFile(evidencePath(folder, 'report'), `${JSON.stringify(statement)}\n`);
}

function* outside(ledger: Ledger, stream: Stream, isWanted: Packet['isWanted']): Generator<number> {
  const query = 'SELECT seq, at FROM events WHERE stream = ? ORDER BY seq';
  for (const [seq, at] of ledger.rows<[number, string]>(query, stream.id)) if (!isWanted(at)) yield seq;
}

function makeFolders(folder: string): void {
  let isNew: boolean;
  try {
    isNew =
      mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined || readdirSync(folder).length === 0;
    if (isNew) for (const name of ['evidence', 'policies']) mkdirSync(join(folder, name));
  } catch (cause) {
    throw unwritable(folder, cause);
  }
  if (!isNew)
    throw new ShadowError('CONFLICT', `${folder} is not empty`, 'choose a new folder with --output');
}

function* sheetOf(ledger: Ledger, isWanted: Packet['isWanted']): Generator<string> {
  yield HEADER;
  const stream = streamOf(ledger, DECISIONS);
  for (const event of stream ? eventsOf(ledger, stream) : []) {
    if (isWanted(event.at)) yield lineOf(entryOf(event));
  }
}
