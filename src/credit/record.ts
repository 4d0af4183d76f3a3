// Signs decisions and chains them in the ledger.
import { sha256 } from '#crypto';
import { type Attestation, attest, hashJson } from '../evidence/attestation.ts';
import { canonicalize } from '../evidence/canonical.ts';
import type { Appender } from '../ledger/appender.ts';
import type { StoredEvent } from '../ledger/events.ts';
import { appendOwn } from '../ledger/own-streams.ts';
import { OWN_PREFIX } from '../ledger/streams.ts';
import { ed25519Signer, type NamedSigner } from './attestations.ts';
import type { Deliberation } from './deliberate.ts';
import { codesOf, type Decision, ENGINE, type Verdict } from './engine/decide.ts';
import type { Loan } from './engine/loan.ts';
import type { Code, Policy } from './engine/policy.ts';
import { appendPolicy, Policies } from './policies.ts';
import { DECISIONS, lastEvent, POLICIES } from './streams.ts';

/** A decision's extensions: what outlives erasure. `attestation` and `previous` are hashes. */
export type Facts = {
  verdict: Verdict;
  codes: Code[];
  policy: string;
  attestation: string;
  previous: string | null;
};

export type Response = Decision | Deliberation;

/** A decision's payload. The commitments are unsalted, so the attestation is erased with the loan. */
export type Exhibit = { request: { loan: Loan }; response: Response; attestation: Attestation };

export interface Recorded<Body> {
  id: string;
  /** What the caller is answered. The attestation covers `{loan}`, and all the rest of this. */
  body: Body & { attestation: Attestation };
}

const chains = new WeakMap<Appender, DecisionChain>();

/** The end of the chain, for one transaction. It is read under the write lock, so it cannot fork. */
export class DecisionChain {
  readonly policies: Policies;
  readonly #signer: NamedSigner;
  #head: string | null;
  #length: number;
  /** Where its streams ended when it last looked. A policy may be signed, or a job undone, in the same transaction. */
  #ends: string;

  static in(writer: Appender): DecisionChain {
    const known = chains.get(writer);
    const chain = known && known.#ends === endsIn(writer) ? known : new DecisionChain(writer);
    chains.set(writer, chain);
    return chain;
  }

  private constructor(private readonly writer: Appender) {
    this.#ends = endsIn(writer);
    const stream = writer.stream(OWN_PREFIX + DECISIONS);
    this.policies = Policies.in(writer);
    this.#signer = ed25519Signer(writer.signer);
    this.#head = stream ? factsOf(lastEvent(writer, stream)).attestation : null;
    this.#length = stream?.length ?? 0;
  }

  append<Body extends Response>(
    loan: Loan,
    response: Body,
    policy: Policy,
    modelId = ENGINE,
  ): Recorded<Body> {
    if (!this.policies.has(policy.hash)) {
      appendPolicy(this.writer, policy, false);
      this.policies.add(policy.hash, policy.text);
    }
    // Writing canonical JSON costs as much as signing, so each part is written once, for its hash and the payload.
    const [asked, answered] = [canonicalize({ loan }), canonicalize(response)];
    const at = new Date().toISOString();
    const statement = {
      request_commitment: sha256(asked),
      output_commitment: sha256(answered),
      model_id: modelId,
      completed_at_utc: at,
      previous_hash: this.#head,
      key_id: this.#signer.keyId,
      bindings: { dictionary_hash: policy.hash },
    };
    const attestation = attest(statement, this.#signer);
    const signed = canonicalize(attestation);
    const extensions = factsFrom(response, attestation, sha256(signed));
    const canonical = `{"attestation":${signed},"request":${asked},"response":${answered}}`;
    appendOwn(this.writer, DECISIONS, {
      type: 'credit.decision',
      actor: 'system',
      at,
      canonical,
      extensions,
    });
    this.#head = extensions.attestation;
    this.#ends = endsIn(this.writer);
    return { id: idOf(this.#length++, extensions), body: { ...response, attestation } };
  }
}

function endsIn(writer: Appender): string {
  return `${writer.stream(OWN_PREFIX + DECISIONS)?.head} ${writer.stream(OWN_PREFIX + POLICIES)?.head}`;
}

export function decisionIn(response: Response): Decision {
  return 'loan_council' in response ? response.loan_council : response;
}

export function factsFrom(response: Response, attestation: Attestation, hash = hashJson(attestation)): Facts {
  const decision = decisionIn(response);
  return {
    verdict: decision.final_verdict,
    codes: codesOf(decision),
    policy: decision.policy_hash,
    attestation: hash,
    previous: attestation.previous_hash,
  };
}

export function factsOf({ extensions }: StoredEvent): Facts {
  return JSON.parse(extensions) as Facts;
}

/** Its number in the chain, and the start of its attestation's hash: `17-9f2c41ab`. */
export function idOf(seq: number, { attestation }: Facts): string {
  return `${seq + 1}-${attestation.slice(0, 8)}`;
}
