// The plans of one repository: the one at its top, and those that its Brief names under `Plans:`.
import { dirname } from 'node:path';
import { tryGit } from '../git.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { Board } from './board.ts';
import { findPlace, isNested, nestedPlace, PLAN_FILE, placeOf } from './place.ts';
import { globsIn } from './plan/globs.ts';
import type { Plan } from './plan/plan.ts';

/** Only a top plan's `Plans:` counts. Git matches the globs, so links, submodules and what it ignores are left out. */
export function declaredBoards({ ledger, place }: Board, plan: Plan): Board[] {
  const globs = globsIn(plan.brief.Plans ?? '')?.map((glob) => `:(glob)${glob}`);
  if (!globs?.length || place.isPrivate || isNested(place)) return [];
  const listed =
    tryGit(dirname(place.path), ['ls-files', '-zco', '--exclude-standard', '--', ...globs]) ?? '';
  return [...new Set(listed.split('\0'))]
    .filter((relative) => relative.endsWith(`/${PLAN_FILE}`))
    .sort()
    .map((relative) => new Board(ledger, nestedPlace(place, relative)));
}

/** The top plan first, then the nested ones that have been worked on. It reads no plan. */
export function boardsAt(ledger: Ledger, folder: string): Board[] {
  const top = findPlace(folder, ledger.home);
  if (!top) return [];
  const others = ledger.read(() =>
    ledger
      .sql<{ path: string }>('SELECT path FROM board_places WHERE root = ? AND entity != ? ORDER BY leaf')
      .all(top.repository?.main ?? null, top.entity),
  );
  const nested = others.map(({ path }) => placeOf(path, ledger.home)).filter(isNested);
  const places = top.isPrivate ? [] : nested.map(({ relative }) => nestedPlace(top, relative));
  return [top, ...places].map((place) => new Board(ledger, place));
}
