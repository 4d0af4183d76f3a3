// Whether what a lesson cites is still what it was.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { digestFrom } from '../../ledger/keys/files.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Lesson } from '../lesson.ts';
import type { Project } from '../project.ts';
import { findCommits } from './commit.ts';
import { checkFile, FOLDER, fileOf } from './file.ts';
import { fileLister } from './listing.ts';
import type { CheckedSource, Source, Status } from './source.ts';

export type Basis = Pick<Lesson, 'sources' | 'projectId' | 'folder'>;

/** Looks at each source once, so make a new one for each call. */
export class SourceChecker {
  readonly #known = new Map<string, Status>();
  readonly #filesOf = fileLister();

  /** The lessons of `here` are checked against that checkout, and others against their own project's. */
  constructor(
    private readonly ledger: Ledger,
    private readonly here?: Project,
  ) {}

  check({ sources, projectId, folder }: Basis): CheckedSource[] {
    const root = this.here?.ids.includes(projectId) ? this.here.root : folder;
    return sources.map((source) => {
      const key = keyOf(root, source);
      const status = this.#known.get(key) ?? this.#statusOf(source, this.#holderOf(source, root, folder));
      this.#known.set(key, status);
      return { kind: source.kind, ref: source.ref, status };
    });
  }

  /** Asks git once for all of these lessons' commits, where `check` would ask for each. */
  prepare<Each extends Basis>(lessons: Each[]): Each[] {
    const { root = '', ids = [] } = this.here ?? {};
    const own = lessons.filter(({ projectId }) => ids.includes(projectId));
    const commits = own.flatMap(({ sources }) => sources.filter(({ kind }) => kind === 'commit'));
    if (commits.length === 0 || !existsSync(root)) return lessons;
    const found = findCommits(
      commits.map(({ hash }) => hash ?? ''),
      root,
    );
    for (const [nth, source] of commits.entries())
      this.#known.set(keyOf(root, source), found[nth]?.status ?? 'unchecked');
    return lessons;
  }

  /** A file that Git ignores, or a submodule's, does not come with a new worktree, so it is checked where it is. */
  #holderOf(source: Source, root: string, folder: string): string {
    if (root === folder || source.kind !== 'file' || source.hash === FOLDER) return root;
    const name = fileOf(source);
    if (existsSync(resolve(root, name)) || !existsSync(resolve(folder, name))) return root;
    const files = this.#filesOf(folder);
    return files.size === 0 || files.has(name) ? root : folder;
  }

  #statusOf(source: Source, root: string): Status {
    const { kind, ref, hash } = source;
    if (hash === undefined) return 'unchecked';
    if (kind === 'event') return this.#eventStatus(ref, hash);
    if (!existsSync(root)) return 'unchecked';
    if (kind === 'commit') return findCommits([hash], root)[0]?.status ?? 'unchecked';
    return checkFile(source, root, source.salt ? digestFrom(source.salt) : this.ledger.digest);
  }

  #eventStatus(ref: string, hash: string): Status {
    const [, stream = '', seq] = /^event:(.+)#(\d+)$/.exec(ref) ?? [];
    const found = this.ledger
      .sql(`
        SELECT 1 FROM streams JOIN events ON stream = id LEFT JOIN payloads USING (leaf)
        WHERE name = ? AND seq = ? AND hash = unhex(?) AND (text IS NOT NULL OR extensions ->> 'withheld')`)
      .get(stream, Number(seq), hash);
    return found ? 'fresh' : 'gone';
  }
}

const keyOf = (root: string, { ref, hash, times }: Source): string => `${root}\n${ref}\n${hash}\n${times}`;

/** Null while every source holds. */
export function whyStale(sources: CheckedSource[]): string | null {
  const reasons = sources.flatMap(({ ref, status }) =>
    status === 'changed' ? `${ref} has changed` : status === 'gone' ? `${ref} is gone` : [],
  );
  return reasons.join('; ') || null;
}
