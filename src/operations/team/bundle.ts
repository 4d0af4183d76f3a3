// A session of any log, exported and verified on a team's server. Neither holds the session in memory.
import { checkAnchors } from '../../evidence/anchors.ts';
import { keysOf } from '../../evidence/key-chain.ts';
import { fingerprint, type PublicKey } from '../../evidence/public-key.ts';
import { Tampering } from '../../ledger/tampering.ts';
import { findAgentSession, findSession } from '../../record/team/find.ts';
import { sealStream, spellStream, type TeamExport } from '../../team/export.ts';
import { teamWitness } from '../../team/sync/protocol.ts';
import { bundle, onlyTrace } from '../evidence/bundle.ts';
import type { Recorder, SessionReport } from '../evidence/verify-session.ts';
import { parseInput } from '../operation.ts';
import { storeOf, type Team } from './replica.ts';

/** Takes what `bundle` does. The session is checked before this resolves, and its JSON read as it is taken. */
export async function teamBundle(team: Team, input: unknown): Promise<AsyncIterable<string>> {
  const { id, payloads = true } = parseInput(bundle.input, input) as { id: string; payloads?: boolean };
  const session = await findAgentSession(storeOf(team).scope, id);
  const { stream, parts } = await sealStream(team, onlyTrace(session), { payloads });
  return spellStream(team.database, stream, parts);
}

export async function verifyTeamSession(team: Team, id: string): Promise<SessionReport> {
  const session = await findSession(storeOf(team).scope, id);
  const { publicKey } = team.signer;
  let [events, complete] = [0, true];
  let recorder: Recorder | undefined;
  for (const found of session.streams) {
    const sealed = await sealStream(team, found, { payloads: true });
    events += sealed.stream.length;
    complete &&= sealed.parts.header.session_ended_at_utc !== null;
    if (sealed.log.key !== publicKey) recorder = recorderOf(sealed, keysOf(team.signer));
  }
  return { ok: true, id: session.id, events, complete, signer: fingerprint(publicKey), recorder };
}

/** Checks the anchor as the bundle's reader would. */
function recorderOf({ stream, log, parts }: TeamExport, signers: PublicKey[]): Recorder {
  const anchored = {
    batchRoot: parts.sealed.batchRoot,
    signers,
    recorders: [log.key],
    hashBeforeSeal: stream.head,
  };
  const witnesses = signers.map(teamWitness);
  const { anchors } = checkAnchors([parts.anchor], anchored, { witnesses });
  const cosigned = anchors.find(({ witness }) => witnesses.some(({ name }) => name === witness));
  if (cosigned?.ok === false)
    throw new Tampering('checkpoint_invalid', `the cosignature of ${log.origin} was changed`);
  return {
    machine: log.name,
    key: fingerprint(log.key),
    origin: log.origin,
    size: log.size,
    cosigned: cosigned !== undefined,
  };
}
