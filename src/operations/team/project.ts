// Which projects a request to a team's server concerns.
import { ShadowError } from '../../error.ts';
import type { Projects } from '../../ledger/postgres/scope.ts';
import type { Team } from './replica.ts';

type Request = Pick<Team, 'holder' | 'project'>;

export function readBy({ holder, project }: Request): Projects {
  return project === undefined ? (holder.projects ?? 'all') : [project];
}

/** Null for none, which is where a token for every project writes unless it names one. */
export function writtenBy(request: Request): string | null {
  const projects = readBy(request);
  if (projects === 'all') return null;
  if (projects.length === 1) return projects[0] as string;
  throw new ShadowError(
    'USAGE',
    'the token is for several projects',
    'name one in the header Shadow-Project',
  );
}
