// Whether a good signature counts: its key must be one that the reader trusts, or descend from one, in good standing.
import { ShadowError } from '../error.ts';
import { parseObject } from '../json.ts';
import {
  type Delegation,
  isInScope,
  isStatement,
  isTime,
  type KeyLink,
  type Statement,
} from './key-chain.ts';
import { fingerprint, isPublicKey, type PublicKey } from './public-key.ts';
import { Refusal } from './refusal.ts';
import type { Warning } from './verification.ts';

export type Revocation = Statement & {
  type: 'revoke';
  key: PublicKey;
  /** From this time on, someone else may have held the key. */
  since: string;
  /** The signatures of the links that its rightful holder made with it. A thief could make others, with any date. */
  spares: string[];
};

/** Something whose signature and chain (`checkKeyChain`) have been checked. */
export interface Signed {
  signer: PublicKey;
  chain: readonly KeyLink[];
  /** What it is, in the terms of a delegation's scope. */
  use: string;
  /** By the signer's own word. */
  signedAt?: string;
  /** A time by which it existed, according to an anchor that the reader trusts. */
  anchoredAt?: string;
}

/** How the reader's key leads to the signer's. */
export interface Authority {
  /** The fingerprint of the reader's key. */
  from: string;
  rotations: number;
  delegation?: { scope: string[]; expiresAt: string };
}

export interface KeyStanding {
  /** Absent when the reader trusts the signer's own key. */
  authority?: Authority;
  /** Present when only an anchor saves the signature: since when the key has been revoked or expired. */
  lapsedAt?: string;
  warnings: Warning[];
}

/** Undefined if no trusted key leads to the signer. Throws a Refusal if one does, but not for this signature. */
export function standingOf(
  signed: Signed,
  trusted: readonly PublicKey[],
  revocations: readonly Revocation[] = [],
): KeyStanding | undefined {
  const { signer, chain } = signed;
  const start = trusted.includes(signer)
    ? chain.length
    : chain.findLastIndex(({ by }) => trusted.includes(by));
  if (start < 0) return undefined;
  const links = chain.slice(start);
  const applying = revocations.filter((revocation) => taints(revocation, signer, links));
  const warnings = applying.map((revocation) => checkRevocation(revocation, signed));
  // Trusting a delegated key directly does not widen what it was given.
  const delegation = chain.find((link) => link.type === 'delegate');
  if (delegation) warnings.push(...checkDelegation(delegation, signed));
  const lapses = applying.map(({ since }) => since);
  if (delegation && hasPassed(delegation.expires_at)) lapses.push(delegation.expires_at);
  const lapsedAt = lapses.sort().find((time) => isBefore(signed.anchoredAt, time));
  if (!links[0]) return { warnings, lapsedAt };
  const authority = {
    from: fingerprint(links[0].by),
    rotations: links.filter(({ type }) => type === 'rotate').length,
    ...(delegation && { delegation: { scope: delegation.scope, expiresAt: delegation.expires_at } }),
  };
  return { authority, warnings, lapsedAt };
}

/** Throws a Refusal if the delegation does not cover what the signer says it signed, and when. */
export function checkDelegation(
  delegation: Delegation,
  { use, signedAt, anchoredAt }: Pick<Signed, 'use' | 'signedAt' | 'anchoredAt'>,
): Warning[] {
  const { scope, expires_at: expiry } = delegation;
  if (!isInScope(delegation, use)) {
    throw new Refusal('key_out_of_scope', `The key was delegated for ${scope.join(', ')}, not for ${use}.`);
  }
  if (!isTime(signedAt) || signedAt > expiry) {
    throw new Refusal('key_expired', `The delegated key expired at ${expiry}, before it signed.`);
  }
  if (isBefore(anchoredAt, expiry) || !hasPassed(expiry)) return [];
  const message = `The delegated key expired at ${expiry}. Only its holder's word says that it signed before then.`;
  return [{ code: 'expiry_unproven', message }];
}

/** Whether it concerns the signer, or a link on the way to the signer that it does not spare. */
export function taints({ key, spares }: Revocation, signer: PublicKey, links: KeyLink[]): boolean {
  return key === signer || links.some(({ by, signature }) => by === key && !spares.includes(signature));
}

function checkRevocation({ key, since }: Revocation, signed: Signed): Warning {
  const revoked = `The key ${fingerprint(key)} is revoked as of ${since}`;
  if (!isBefore(signed.anchoredAt, since)) {
    throw new Refusal('key_revoked', `${revoked}, and no trusted anchor shows that this was signed before.`);
  }
  return { code: 'anchored_before_revocation', message: `${revoked}, but this was anchored before.` };
}

function hasPassed(time: string): boolean {
  return Date.parse(time) <= Date.now();
}

export function isBefore(time: string | undefined, limit: string): boolean {
  return time !== undefined && Date.parse(time) < Date.parse(limit);
}

/** Holds text from the file, so cut and clean it before it is shown. */
export function describeAuthority({ rotations, delegation }: Authority): string {
  const steps = [
    ...(rotations > 0 ? [rotations === 1 ? 'one rotation' : `${rotations} rotations`] : []),
    ...(delegation ? [`a delegation for ${delegation.scope.join(', ')} until ${delegation.expiresAt}`] : []),
  ];
  return `The key that you trust leads to the signer's by ${steps.join(' and ')}.`;
}

/** A revocation only takes trust away, and the reader chose to apply it, so any key may have signed it. */
export function parseRevocation(given: string | object): Revocation {
  const value: unknown = typeof given === 'string' ? parseObject(given.trim()) : given;
  const isWhole =
    isStatement(value) &&
    value.type === 'revoke' &&
    isPublicKey(value.key) &&
    isTime(value.since) &&
    Array.isArray(value.spares);
  if (isWhole) return value as unknown as Revocation;
  const hint = 'ask the signer for the file that `shadow keys revoke` wrote';
  throw new ShadowError('KEY_INVALID', 'this is not a revocation, or it was changed', hint);
}
