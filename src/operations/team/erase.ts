// Erases in the team's database, for whoever has its URL and its key. No route offers it.
import { decisionsOfLoan } from '../../credit/team/decisions.ts';
import { ShadowError } from '../../error.ts';
import type { JsonObject } from '../../json.ts';
import { appendOwn } from '../../ledger/own-streams.ts';
import { type Erased, eraseInTeam, type TeamErasure } from '../../record/team/erase.ts';
import { findSession } from '../../record/team/find.ts';
import { onlyStream, parseEvents } from '../evidence/choices.ts';
import { storeOf, type Team } from './replica.ts';

export interface Choice extends Pick<TeamErasure, 'pattern' | 'before' | 'dryRun'> {
  id?: string;
  events?: string | number[];
  loan?: string;
  /** What each event of the erasure says of its cause. */
  because: JsonObject;
  /** Ends the work at its next step. */
  signal?: AbortSignal;
}

export async function eraseFromTeam(team: Team, choice: Choice): Promise<Erased> {
  const { pattern, before, dryRun, because, signal } = choice;
  const record: TeamErasure['record'] = (transaction, erased) => {
    signal?.throwIfAborted();
    const event = { type: 'team.erase', actor: 'user', extensions: { ...because, ...erased } } as const;
    return team.logs.writeIn(transaction, null, (writer) => appendOwn(writer, 'team/erasures', event));
  };
  const all: Erased = { sessions: [], indelibleIn: [] };
  for (const part of await partsOf(team, choice)) {
    const { sessions, indelibleIn } = await eraseInTeam(storeOf(team), {
      ...part,
      pattern,
      before,
      dryRun,
      record,
    });
    all.sessions = all.sessions.concat(sessions);
    all.indelibleIn = all.indelibleIn.concat(indelibleIn);
  }
  return all;
}

async function partsOf(
  team: Team,
  { id, events, loan }: Choice,
): Promise<Pick<TeamErasure, 'streams' | 'seqs'>[]> {
  const { scope } = storeOf(team);
  if (loan !== undefined) {
    if (id === undefined) return decisionsOfLoan(scope, loan);
    throw new ShadowError('USAGE', "a loan's decisions are in no session", 'give the session or the loan');
  }
  if (id === undefined) return [{}];
  const session = await findSession(scope, id, { mustChoose: true });
  return [
    {
      streams: session.streams,
      seqs: events === undefined ? events : parseEvents(events, onlyStream(session)),
    },
  ];
}
