// The policies in the ledger: the text of each that was used or signed, and which one is in force.
import { ShadowError } from '../error.ts';
import { asObject, asString } from '../json.ts';
import type { Appender, Lookups } from '../ledger/appender.ts';
import { dataOf } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { appendOwn } from '../ledger/own-streams.ts';
import { Reader } from '../ledger/reader.ts';
import { OWN_PREFIX } from '../ledger/streams.ts';
import { DEFAULT_POLICY, type Policy } from './engine/policy.ts';
import { parsePolicy } from './policy-file.ts';
import { checked, POLICIES } from './streams.ts';

export class Policies {
  /** When each was signed, oldest first. */
  readonly signings: { hash: string; at: string }[] = [];
  readonly #texts = new Map<string, string>();

  static of(ledger: Ledger): Policies {
    return Policies.in(new Reader(ledger));
  }

  static in(log: Lookups): Policies {
    const policies = new Policies();
    const stream = log.stream(OWN_PREFIX + POLICIES);
    if (!stream) return policies;
    // A text that is gone is missed when it is needed, and `shadow verify` tells whether it was erased.
    for (const event of checked(log.events(stream), stream, () => true)) {
      const { policy: hash, signed } = JSON.parse(event.extensions) as { policy: string; signed: boolean };
      const text = asString(asObject(dataOf(event)).text);
      if (text !== undefined) policies.add(hash, text);
      if (signed) policies.signings.push({ hash, at: event.at });
    }
    return policies;
  }

  add(hash: string, text: string): void {
    this.#texts.set(hash, text);
  }

  has(hash: string): boolean {
    return this.#texts.has(hash);
  }

  /** Undefined if its text was erased. */
  find(hash: string): Policy | undefined {
    if (hash === DEFAULT_POLICY.hash) return DEFAULT_POLICY;
    const text = this.#texts.get(hash);
    return text === undefined ? undefined : parsed(text);
  }

  inForce(): Policy {
    const hash = this.hashInForce;
    const policy = this.find(hash);
    if (policy) return policy;
    const hint = 'sign it again with `shadow credit policy sign FILE`';
    throw new ShadowError('NOT_FOUND', `the text of policy ${hash.slice(0, 12)} was erased`, hint);
  }

  /** The last that was signed, and until then the default. */
  get hashInForce(): string {
    return this.signings.at(-1)?.hash ?? DEFAULT_POLICY.hash;
  }
}

export function appendPolicy(writer: Appender, { hash, text }: Policy, signed: boolean): void {
  const actor = signed ? 'user' : 'system';
  appendOwn(writer, POLICIES, {
    type: 'credit.policy',
    actor,
    data: { text },
    extensions: { policy: hash, signed },
  });
}

let latest: Policy | undefined;

/** Decisions come in long runs under one policy. */
function parsed(text: string): Policy {
  if (latest?.text !== text) latest = parsePolicy(text);
  return latest;
}
