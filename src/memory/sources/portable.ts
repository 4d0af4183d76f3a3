// Sources as another machine can check them. This machine's hashes are keyed with a secret of its own.
import { randomHex } from '../../ledger/capture.ts';
import { type Digest, digestFrom } from '../../ledger/keys/files.ts';
import { nameBelow } from '../../paths.ts';
import { FOLDER, fileOf, rehash } from './file.ts';
import { fileLister } from './listing.ts';
import type { Source } from './source.ts';

/** In place of the hash of a source that has changed. It equals no real one, so the source stays stale. */
const STALE = 'stale';

/** A file outside the checkout is left out. One that Git ignores may be a secret, so it gets no hash to guess from. */
export function portableSources(digest: Digest): (sources: Source[], root: string) => Source[] {
  const filesOf = fileLister();
  return (sources, root) =>
    sources.flatMap((source): Source | [] => {
      const { kind, ref, hash } = source;
      if (kind === 'commit') return source;
      if (kind !== 'file' && kind !== 'receipt') return { kind, ref };
      if (nameBelow(root, fileOf(source)) === undefined) return [];
      if (!hash || hash === FOLDER || !filesOf(root).has(fileOf(source))) return { kind, ref };
      const salt = randomHex();
      return { ...source, salt, hash: rehash(source, root, digest, digestFrom(salt)) ?? STALE };
    });
}
