// Every plan that this machine knows of.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { ShadowError } from '../error.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { isWithin } from '../paths.ts';
import { Board } from './board.ts';
import { declaredBoards } from './nested.ts';
import { findPlace, PLAN_FILE, placeOf, requirePlace } from './place.ts';
import type { Plan } from './plan/plan.ts';

interface Registered {
  place: string;
  board: string;
  entity: string;
  path: string;
  root: string | null;
}

/** One for each board. Where it has several checkouts, the first whose plan is there. */
export function registeredBoards(ledger: Ledger): Board[] {
  const all = ledger.read(() =>
    ledger.sql<Registered>('SELECT * FROM board_places WHERE path IS NOT NULL ORDER BY leaf').all(),
  );
  const chosen = new Map<string, Registered>();
  for (const known of all)
    if (!existsSync(chosen.get(known.board)?.path ?? '')) chosen.set(known.board, known);
  return [...chosen.values()].map(({ path, root, entity }) => {
    const place = placeOf(path, ledger.home, root);
    return new Board(ledger, existsSync(dirname(path)) ? place : { ...place, entity });
  });
}

/** The plans in the folders directly under the root. */
export function scannedBoards(ledger: Ledger, given: string | undefined, here: string): Board[] {
  const { SHADOW_PORTFOLIO_ROOT, SHADOW_DEV_ROOT } = process.env;
  const isFolder = (path: string | undefined): boolean =>
    !!path && statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  if (given !== undefined && !isFolder(given))
    throw new ShadowError('USAGE', `${given} is not a folder`, 'check --root');
  const root = resolve(
    [given, SHADOW_PORTFOLIO_ROOT, SHADOW_DEV_ROOT, join(homedir(), 'Development')].find(isFolder) ?? here,
  );
  return (isFolder(root) ? [root, ...readdirSync(root).map((name) => join(root, name))] : [])
    .filter((folder) => existsSync(join(folder, PLAN_FILE)) && existsSync(join(folder, '.git')))
    .flatMap((folder) => findPlace(folder, ledger.home) ?? [])
    .map((place) => new Board(ledger, place));
}

/** Gives the error for a plan that cannot be read. */
export type PlanReader = (board: Board) => Promise<Plan | ShadowError>;

/** Each board, and after it those that it declares. */
export async function* withNested(boards: Board[], read: PlanReader): AsyncGenerator<Board> {
  for (const board of boards) {
    yield board;
    const plan = await read(board);
    if (!(plan instanceof ShadowError)) yield* declaredBoards(board, plan);
  }
}

/** The nearest plan above the folder that is on the board. */
export async function boardAround(ledger: Ledger, folder: string, read: PlanReader): Promise<Board> {
  let nearest = new Board(ledger, requirePlace(folder, ledger.home));
  const here = realpathSync(folder);
  if (here === dirname(nearest.place.path)) return nearest;
  for await (const board of withNested([nearest], read)) {
    const own = dirname(board.place.path);
    if (isWithin(own, here) && own.length >= dirname(nearest.place.path).length) nearest = board;
  }
  return nearest;
}

/** An entity is taken from the caller's own checkout where that has it, so a worktree acts on itself. */
export async function boardNamed(
  ledger: Ledger,
  folder: string,
  entity: string,
  read: PlanReader,
): Promise<Board> {
  const isNamed = ({ id, place }: Board): boolean => id.startsWith(entity) || place.entity.startsWith(entity);
  const firstOf = async (boards: Board[]): Promise<Board | undefined> => {
    for await (const board of withNested(boards, read)) if (isNamed(board)) return board;
    return undefined;
  };
  const place = findPlace(folder, ledger.home);
  const here = place && (await firstOf([new Board(ledger, place)]));
  if (here) return here;
  const registered = registeredBoards(ledger);
  const [known, another] = registered.filter(isNamed);
  if (another) throw new ShadowError('AMBIGUOUS', `"${entity}" begins several entities`, 'type more of it');
  const found = known ?? (await firstOf([...registered, ...scannedBoards(ledger, undefined, folder)]));
  if (found) return found;
  throw new ShadowError(
    'PLAN_MISSING',
    `no plan has the entity ${entity}`,
    'run `shadow status`, or name the project with --repo',
  );
}
