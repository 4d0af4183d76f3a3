// How a machine begins each sync: it proves its key, and has the server prove the one that was pinned.
import { ShadowError } from '../../error.ts';
import { type Revocation, taints } from '../../evidence/authority.ts';
import { checkKeyChain, isStatement, keysOf, signStatement } from '../../evidence/key-chain.ts';
import { fingerprint, type PublicKey } from '../../evidence/public-key.ts';
import { readTrusted, trustWitnesses } from '../../ledger/keys/trusted.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { type Enrolment, keepEnrolment, type Server, teamIdOf } from './enrolment.ts';
import {
  type Hello,
  isPosition,
  PATHS,
  type Position,
  teamWitness,
  tokenDigest,
  type Welcome,
} from './protocol.ts';
import { ask, notATeamServer } from './request.ts';

export interface Greeted extends Position, Pick<Welcome, 'incarnation'> {
  origin: string;
  /** The server's. */
  key: PublicKey;
  /** That one, and those that it was rotated from. */
  keys: PublicKey[];
  /** What the team calls this machine. */
  name: string;
}

/** Enrols the ledger's log if it is new to the server, as after a restore. `pinned` is a fingerprint. */
export async function greet(
  ledger: Ledger,
  server: Server,
  pinned?: string,
  name?: string,
): Promise<Greeted> {
  const { origin } = ledger.read(() => ledger.tip()).checkpoint;
  const { signer } = ledger;
  const statement = signStatement(
    { type: 'enrol' as const, origin, token: tokenDigest(server.token) },
    signer,
  );
  const welcome = await ask<Welcome>(server, PATHS.enrol, {
    statement,
    chain: signer.chain,
    name,
  } satisfies Hello);
  const { statement: reply, size, seen, incarnation } = welcome;
  const isWhole = isStatement(reply) && reply.type === 'welcome' && reply.hello === statement.signature;
  if (!isWhole || !isPosition(welcome)) throw notATeamServer(server);
  const keys = vouchersOf(reply.by, welcome.chain, readTrusted(ledger.home).revocations);
  if (pinned !== undefined && !keys.map(fingerprint).includes(pinned)) {
    const fault = keys.length > 0 ? `not ${pinned}` : 'which was revoked';
    const cause = `${server.url} has the key ${fingerprint(reply.by)}, ${fault}, so no event was sent`;
    throw new ShadowError(
      'KEY_INVALID',
      cause,
      'ask its operator; if the new key is right, leave and enrol again',
    );
  }
  return { origin, key: reply.by, keys, name: String(welcome.name), size, seen, incarnation };
}

/** The key and those that lead to it by rotations alone, less any from which the way passes a revoked key. */
function vouchersOf(key: PublicKey, given: unknown, revocations: Revocation[]): PublicKey[] {
  const chain = checkKeyChain(given, key);
  return keysOf({ publicKey: key, chain }).filter((_, i) => {
    const links = chain.slice(i);
    return (
      links.every(({ type }) => type === 'rotate') && !revocations.some((one) => taints(one, key, links))
    );
  });
}

/** Keeps the enrolment with the key that the server now has, so that an earlier one is refused from now on. */
export function pinServer(home: string, enrolment: Enrolment, { key }: Greeted): Enrolment {
  const followed = key === enrolment.key ? enrolment : { ...enrolment, key, firstKey: teamIdOf(enrolment) };
  trustWitnesses(home, [teamWitness(key)]);
  keepEnrolment(home, followed);
  return followed;
}
