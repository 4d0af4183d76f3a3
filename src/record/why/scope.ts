// Which recorded edits belong to the target's project, and where in the project each was made.
import { dirname, isAbsolute, join, relative } from 'node:path';
import type { Ledger } from '../../ledger/ledger.ts';
import { originUrl } from '../../ledger/origin.ts';
import { type Checkout, findCheckout, projectId, projectIds } from '../../ledger/project.ts';
import { anyOf } from '../term-index.ts';
import { slashed, TAGS } from './edits-index.ts';
import type { Target } from './target.ts';

export class Scope {
  readonly root: string;
  /** The target's path from the root. */
  readonly file: string;
  /** An expression that finds the project's edits, and some others. */
  readonly expression: string;
  readonly #ids: string[];
  /** Where it is or was checked out. A session may have edited there before the first commit, or from outside. */
  readonly #folders: string[];
  readonly #checkouts = new Map<string, Checkout>();
  readonly #places = new Map<string, string | undefined>();

  constructor(
    readonly ledger: Ledger,
    { path, givenPath }: Target,
  ) {
    const checkout = this.#checkoutOf(dirname(path));
    const checkouts = [checkout, ...localOrigin(checkout)];
    this.root = checkout.root;
    this.file = slashed(relative(checkout.root, path));
    this.#ids = checkouts.flatMap((each) => projectIds(each, ledger.home));
    const recorded = ledger
      .sql<{ root: string }>(
        'SELECT DISTINCT root FROM session_streams WHERE project_id = ? AND root IS NOT NULL LIMIT 20',
      )
      .all(this.#ids[0] as string);
    // The root as it is spelt through a symbolic link.
    const linked = slashed(givenPath).endsWith(`/${this.file}`)
      ? [givenPath.slice(0, -this.file.length - 1)]
      : [];
    const folders = [...checkouts.flatMap(({ root, main }) => [root, main]), ...linked];
    this.#folders = [...new Set([...folders, ...recorded.map(({ root }) => root)].map(slashed))];
    this.expression = anyOf([...this.#ids.map(TAGS.project), ...this.#folders.map(TAGS.folder)]);
  }

  /** Whether some of the project's sessions were recorded without their text. */
  get hasOnlyHashes(): boolean {
    const find = this.ledger.sql('SELECT 1 FROM session_streams WHERE project_id = ? AND project IS NULL');
    return this.#ids.some((id) => find.get(id) !== undefined);
  }

  /** The path within the project of a file that a session edited, given that session's project. Undefined if it is another's. */
  placeOf(id: string | null, root: string | null, recorded: string): string | undefined {
    const key = `${id}\n${root}\n${recorded}`;
    if (!this.#places.has(key))
      this.#places.set(key, this.#locate(id ?? '', slashed(root ?? ''), slashed(recorded)));
    return this.#places.get(key);
  }

  #locate(id: string, started: string, path: string): string | undefined {
    const isOurs = this.#ids.includes(id);
    const [folder] = [...this.#folders, ...(isOurs && started ? [started] : [])]
      .filter((each) => path.startsWith(`${each}/`))
      .sort((one, other) => other.length - one.length);
    // Another repository that once stood in this folder, or stands within it.
    const isNamesake = id.startsWith('git:') && `${started}/`.startsWith(`${folder}/`);
    if (!isOurs && (!folder || isNamesake)) return undefined;
    if (!isAbsolute(path)) return folder ? path.slice(folder.length + 1) : path;

    // A worktree or another repository may lie within the folder, or beside it.
    const now = this.#checkoutAround(dirname(path));
    const root = slashed(now.root);
    if (now.gitFolder && root.length > (folder?.length ?? 0)) {
      return this.#ids.includes(projectId(now, this.ledger.home)) ? path.slice(root.length + 1) : undefined;
    }
    return folder ? path.slice(folder.length + 1) : path;
  }

  #checkoutAround(folder: string): Checkout {
    const checkout = this.#checkouts.get(folder) ?? findCheckout(folder);
    this.#checkouts.set(folder, checkout);
    return checkout;
  }

  /** Outside Git, a project is the nearest folder in which a session started. */
  #checkoutOf(folder: string): Checkout {
    const checkout = findCheckout(folder);
    if (checkout.gitFolder) return checkout;
    const root = this.ledger
      .sql<{ folder: string }>(`
        SELECT folder FROM project_folders WHERE substr(?, 1, length(folder) + 1) IN (folder || '/', folder || '\\')
        ORDER BY length(folder) DESC`)
      .get(join(folder, '_'))?.folder;
    return root ? { root, main: root } : checkout;
  }
}

/** A clone of a folder on this machine is that project, even if its first commit was since rewritten. */
function localOrigin({ gitFolder }: Checkout): Checkout[] {
  const url = gitFolder && originUrl(gitFolder)?.replace(/^file:\/\//, '');
  if (!url || !isAbsolute(url)) return [];
  const origin = findCheckout(url);
  return origin.gitFolder && ['', '.git'].includes(relative(origin.root, url)) ? [origin] : [];
}
