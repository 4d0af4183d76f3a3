// Checks recorded decisions: each link, each signature, and that the loan and the policy give the same decision again.
import { messageOf } from '../error.ts';
import { hashJson } from '../evidence/attestation.ts';
import { type AttestationKey, checkAttestation } from '../evidence/attestation-check.ts';
import { fingerprint } from '../evidence/public-key.ts';
import { addToRanges } from '../evidence/ranges.ts';
import type { Progress } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { proveEvent } from '../ledger/prove.ts';
import { Reader } from '../ledger/reader.ts';
import { type Entry, entryOf } from './decisions.ts';
import { decideLoan } from './engine/decide.ts';
import { Policies } from './policies.ts';
import { decisionIn, factsFrom } from './record.ts';
import { checkedEvents, DECISIONS, lastEvent, streamOf } from './streams.ts';

export interface Audit {
  ok: boolean;
  reason: string | null;
  /** The id of the first decision at fault. */
  brokenAt: string | null;
  decisions: number;
  /** How many had their signature checked and were decided again, with the same result. */
  rerun: number;
  /** Decisions whose loan and attestation are erased or left out, as inclusive ranges of numbers. */
  erased: [number, number][];
  /** Policies whose text is gone. Their decisions are signed, but could not be decided again. */
  missingPolicies: string[];
  /** The last attestation's hash. */
  head: string | null;
  /** Of a packet: files that nothing vouches for, as in one from before its page was signed. */
  unsigned?: string[];
}

export interface Trust {
  keys: readonly AttestationKey[];
  policies: Policies;
}

/** Takes the chain's decisions in order, from the first. Its memory does not grow with their number. */
export class Auditor {
  readonly #audit: Audit = {
    ok: true,
    reason: null,
    brokenAt: null,
    decisions: 0,
    rerun: 0,
    erased: [],
    missingPolicies: [],
    head: null,
  };

  constructor(
    private readonly trust: Trust,
    private pinned?: string,
  ) {}

  /** Without `isWanted`, only the link is checked. Returns whether the chain holds so far. */
  follow(entry: Entry, isWanted = true): boolean {
    const audit = this.#audit;
    const isLinked = entry.facts.previous === audit.head;
    audit.head = entry.facts.attestation;
    audit.decisions++;
    if (audit.head === this.pinned) this.pinned = undefined;
    if (!audit.ok) return false;
    const fault = isLinked ? isWanted && this.#examine(entry) : 'it does not name the decision before it';
    if (fault) Object.assign(audit, { ok: false, reason: fault, brokenAt: entry.id });
    return !fault;
  }

  result(): Audit {
    if (!this.#audit.ok || this.pinned === undefined) return this.#audit;
    return {
      ...this.#audit,
      ok: false,
      reason: 'the chain does not reach the pinned head: its end was removed',
    };
  }

  #examine(entry: Entry): string | undefined {
    const { erased, missingPolicies, decisions: number } = this.#audit;
    const { policy } = entry.facts;
    if (!entry.exhibit) {
      addToRanges(erased, number);
      return undefined;
    }
    const { fault, rerun } = examine(entry, this.trust);
    if (rerun) this.#audit.rerun++;
    else if (!fault && !missingPolicies.includes(policy)) missingPolicies.push(policy);
    return fault;
  }
}

/** With no fault and no `rerun`, the loan or the policy is erased. */
export function examine(
  { facts, exhibit }: Entry,
  { keys, policies }: Trust,
): { fault?: string; rerun: boolean } {
  if (!exhibit) return { rerun: false };
  const failed = (fault: string): { fault: string; rerun: false } => ({ fault, rerun: false });
  try {
    const { request, response, attestation } = exhibit;
    const signed = checkAttestation(attestation, request, response, namedFirst(keys, attestation?.key_id));
    if (!signed.ok) return failed(signed.reason);
    if (hashJson(factsFrom(response, attestation)) !== hashJson(facts)) {
      return failed('its event and its attestation disagree');
    }
    const policy = policies.find(facts.policy);
    if (!policy) return { rerun: false };
    if (policy.hash !== attestation.bindings.dictionary_hash) return failed('it is bound to another policy');
    const decision = decisionIn(response);
    const recorded = decision === response ? attestation.output_commitment : hashJson(decision);
    const isSame = hashJson(decideLoan(request.loan, policy)) === recorded;
    return isSame ? { rerun: true } : failed('its loan and policy give another decision');
  } catch (error) {
    return failed(`it cannot be decided again: ${messageOf(error)}`);
  }
}

/** Trying a wrong key costs as much as the right one, and each rotation adds one. */
function namedFirst(keys: Trust['keys'], id: string | undefined): Trust['keys'] {
  if (keys.length < 2) return keys;
  const named = keys.filter(({ publicKey }) => publicKey && fingerprint(publicKey) === id);
  return [...new Set([...named, ...keys])];
}

export interface Scope {
  keys: readonly AttestationKey[];
  head?: string;
  /** By default every decision is examined. */
  isWanted?(at: string): boolean;
  /** Gets each decision that is wanted. */
  visit?(entry: Entry): void;
  progress?: Progress;
}

/** Call it inside `ledger.read`. It throws if the ledger itself was edited. */
export function auditLedger(ledger: Ledger, { keys, head, isWanted, visit, progress }: Scope): Audit {
  const stream = streamOf(ledger, DECISIONS);
  const auditor = new Auditor({ keys, policies: Policies.of(ledger) }, head);
  for (const event of checkedEvents(ledger, stream)) {
    const wanted = isWanted?.(event.at) ?? true;
    const entry = entryOf(wanted ? event : { ...event, payload: null });
    auditor.follow(entry, wanted);
    if (wanted) visit?.(entry);
    progress?.(`Checking decision ${event.seq + 1} of ${stream?.length}`);
  }
  if (stream) proveEvent(ledger, stream, lastEvent(new Reader(ledger), stream));
  return auditor.result();
}
