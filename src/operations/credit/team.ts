// Credit over a team: one policy, kept in the log that belongs to no project, and a chain for each project.
import * as z from 'zod/mini';
import { type Entry, entryOf, type Filter, type Page } from '../../credit/decisions.ts';
import { Policies } from '../../credit/policies.ts';
import { DECISIONS } from '../../credit/streams.ts';
import { auditChain, chainsIn } from '../../credit/team/audit.ts';
import { findDecision, listDecisions } from '../../credit/team/decisions.ts';
import { ShadowError } from '../../error.ts';
import { Scope } from '../../ledger/postgres/scope.ts';
import { OWN_PREFIX } from '../../ledger/streams.ts';
import { operation } from '../operation.ts';
import { readBy, writtenBy } from '../team/project.ts';
import { storeOf, type Team, teamOf } from '../team/replica.ts';
import { ownKeys, pinnedHead } from './shared.ts';

export interface Found {
  entry: Entry;
  policies: Policies;
  project?: string | null;
}

export function decisionsOf(team: Team, filter: Filter): Promise<Page> {
  return storeOf(team).snapshot((scope) => listDecisions(scope, filter));
}

export async function decisionOf(team: Team, id: string): Promise<Found> {
  const { event, project } = await team.database.snapshot((sql) =>
    findDecision(new Scope(sql, readBy(team)), sql, id),
  );
  return { entry: entryOf(event), project, policies: await team.logs.read(project, Policies.in) };
}

export const verifyTeamDecisions = operation(
  "Verify each project's chain of decisions, and decide each again.",
  z.strictObject({ head: pinnedHead }),
  async ({ head }, context) => {
    const team = teamOf(context);
    const projects = await chainsIn(storeOf(team).scope);
    if (head && projects.length > 1) {
      throw new ShadowError(
        'USAGE',
        'a head is of one chain, and there are several',
        'name one in Shadow-Project',
      );
    }
    // A chain that is gone does not reach its head.
    if (head && projects.length === 0) projects.push(writtenBy(team));
    const chains = [];
    for (const project of projects) {
      const [stream, policies] = await team.logs.read(
        project,
        (log) => [log.stream(OWN_PREFIX + DECISIONS), Policies.in(log)] as const,
      );
      chains.push({
        project,
        ...(await auditChain(team.database, stream, { keys: ownKeys(context), policies }, head)),
      });
    }
    return { ok: chains.every(({ ok }) => ok), chains };
  },
);
