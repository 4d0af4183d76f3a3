// Checks a packet with nothing but its files and a key that the reader trusts.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '#crypto';
import { ed25519Key } from '../../evidence/attestation-check.ts';
import type { Bundle } from '../../evidence/format.ts';
import { isStatement } from '../../evidence/key-chain.ts';
import { isPublicKey, type PublicKey } from '../../evidence/public-key.ts';
import { type Trust, verifyFile } from '../../evidence/verify.ts';
import { readInput, readText } from '../../files.ts';
import { asObject, asObjects, parseObject } from '../../json.ts';
import { OWN_PREFIX } from '../../ledger/streams.ts';
import { type Audit, Auditor, type Scope } from '../audit.ts';
import { eventsIn } from '../bundles.ts';
import { Policies } from '../policies.ts';
import { type Exhibit, type Facts, idOf } from '../record.ts';
import { DECISIONS, NOTICES, POLICIES } from '../streams.ts';
import { LISTING, ListingCheck } from './listing.ts';
import { evidencePath, PAGE, policyPath } from './packet.ts';

/** Each file beside the evidence, if it is there, must say what the evidence says. */
export function auditPacket(folder: string, trust: Trust, { head, progress }: Omit<Scope, 'keys'>): Audit {
  const policies = new Policies();
  const failed = (reason: string): Audit => ({
    ...new Auditor({ keys: [], policies }).result(),
    ok: false,
    reason,
  });
  const differs = (path: string): Audit => failed(`${path} differs from the signed evidence`);
  const open = (name: string): Bundle | string => openBundle(evidencePath(folder, name), name, trust);

  const texts = open(POLICIES);
  if (typeof texts === 'string') return failed(texts);
  for (const { data } of eventsIn(texts)) {
    if (typeof data?.text !== 'string') continue;
    const hash = sha256(data.text);
    const copy = policyPath(folder, hash);
    if (existsSync(copy) && readText(copy) !== data.text) return differs(copy);
    policies.add(hash, data.text);
  }
  const notices = existsSync(evidencePath(folder, NOTICES)) && open(NOTICES);
  if (typeof notices === 'string') return failed(notices);
  const decisions = open(DECISIONS);
  if (typeof decisions === 'string') return failed(decisions);

  const listed = join(folder, LISTING);
  const listing = existsSync(listed) ? new ListingCheck(readInput(listed)) : undefined;
  const auditor = new Auditor({ keys: signersOf(decisions).map(ed25519Key), policies }, head);
  for (const { event, data } of eventsIn(decisions)) {
    if (event.event_type !== 'credit.decision') continue;
    const facts = event.extensions as Facts;
    const entry = { id: idOf(event.seq, facts), at: event.ts_utc, facts, exhibit: (data as Exhibit) ?? null };
    if (auditor.follow(entry)) listing?.follow(entry);
    progress?.(`Checking decision ${event.seq + 1}`);
  }
  const audit = auditor.result();
  if (!audit.ok) return audit;
  if (listing?.isSame === false) return differs(listed);
  const [page, signed] = [join(folder, PAGE), evidencePath(folder, 'report')];
  if (!existsSync(page)) return audit;
  if (!existsSync(signed)) {
    // Version 0.1.0 signed no page, and left its seals partial.
    if (decisions.header.session_ended_at_utc === null) return { ...audit, unsigned: [PAGE] };
    return failed(`${signed}, the signature of ${PAGE}, is missing`);
  }
  const statement = parseObject(readText(signed));
  const holds =
    isStatement(statement) &&
    statement.type === 'report' &&
    statement.by === signersOf(decisions)[0] &&
    statement.decisions === decisions.batch_root &&
    statement.sha256 === sha256(readInput(page));
  return holds ? audit : differs(page);
}

/** The bundle, or why it cannot be relied on. */
function openBundle(path: string, stream: string, trust: Trust): Bundle | string {
  const { bundle, result } = verifyFile(readInput(path), trust);
  if (!result.ok) return `${path}: ${result.error.impact}`;
  // A bundle allows this for the sake of erasure, but here it would hide a decision from the examiner.
  if (result.payloads.removed > 0) return `${path}: payloads were removed after it was signed`;
  return (bundle as Bundle).header.session_id === OWN_PREFIX + stream
    ? (bundle as Bundle)
    : `${path} holds another stream`;
}

/** The keys in a verified seal, newest first. The reader's key is one of them, and the others are chained to it. */
function signersOf({ events }: Bundle): PublicKey[] {
  const seal = asObject(events.at(-1)?.extensions.seal);
  return [...asObjects(seal.key_chain).map(({ by }) => by), seal.public_key].filter(isPublicKey).reverse();
}
