/** Paths as the guard compares them, without asking the file system. */

/** Stands for text that only running the command would reveal. It survives being parsed again. */
export const UNKNOWN = '\uE000';

/** The names from the root down, which may be globs. In lower case, as macOS and Windows ignore case. */
export type Path = readonly string[];

const LISTING = `${UNKNOWN}\uE003`;

/** Stands for the bare names in a folder, as `ls` prints them: `*` back in that folder, and unknown in any other. */
export function listingOf(folder: Path): string {
  return LISTING + Buffer.from(folder.join('/')).toString('hex');
}

const HOME_PREFIX = /^(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=$|[\\/])/i;

export class Places {
  readonly home: Path;
  readonly cwd: Path;
  /** The default folder stays protected when another is in use, as it may hold a ledger too. */
  readonly shadowHomes: readonly Path[];

  constructor(
    readonly given: { home: string; shadowHome: string; cwd?: string },
    workdir = '.',
  ) {
    this.home = this.resolve(given.home, [UNKNOWN]);
    this.cwd = this.locate(workdir, this.resolve(given.cwd || UNKNOWN, [UNKNOWN]));
    this.shadowHomes = [this.locate(given.shadowHome || '~/.shadow'), [...this.home, '.shadow']];
  }

  /** For paths that no shell has expanded, but that a tool may: `~/x` and `$HOME/x`. */
  locate(text: string, cwd: Path = this.cwd): Path {
    return this.resolve(
      text.replace(HOME_PREFIX, () => this.given.home),
      cwd,
    );
  }

  resolve(text: string, cwd: Path): Path {
    const names = text.toLowerCase().replaceAll('\\', '/').split('/');
    const first = names[0] as string;
    const isAbsolute = (first === '' && text !== '') || isDrive(first) || first.startsWith(UNKNOWN);
    const path = isAbsolute ? [] : [...cwd];
    const listed = names.findIndex((name) => name.startsWith(LISTING));
    for (const [i, name] of names.entries()) {
      if (name === '..' && path.at(-1)?.includes(UNKNOWN)) path.push(UNKNOWN);
      else if (name === '..') path.pop();
      else if (i === listed) path.push(name === listingOf(path) ? '*' : UNKNOWN);
      else if (name !== '' && name !== '.') path.push(name);
    }
    // Git Bash calls C: /c.
    if (path[0]?.length === 1 && this.given.home[1] === ':') path[0] += ':';
    return path;
  }
}

export function isDrive(name: string): boolean {
  return name.length === 2 && name[1] === ':';
}

/** Whether `path` names `folder` or something in it. */
export function isWithin(path: Path, folder: Path): boolean {
  return path.length >= folder.length && folder.every((name, i) => matches(path[i] as string, name));
}

/** Whether `path` names `target` or a folder above it. */
export function holds(path: Path, target: Path): boolean {
  return path.length <= target.length && path.every((glob, i) => matches(glob, target[i] as string));
}

/** Matches one name as a shell does, except that any bracket expression stands for any character. */
export function matches(glob: string, name: string): boolean {
  if (glob === name) return true;
  if (!/[*?[]/.test(glob) || (name[0] === '.' && glob[0] !== '.')) return false;
  let ends = [0];
  for (const symbol of glob.replace(/\[[^[\]]+\]/g, '?')) {
    const [first] = ends;
    if (first === undefined) return false;
    ends =
      symbol === '*'
        ? Array.from({ length: name.length - first + 1 }, (_, i) => first + i)
        : ends
            .filter((at) => at < name.length && (symbol === '?' || symbol === name[at]))
            .map((at) => at + 1);
  }
  return ends.includes(name.length);
}
