// Sources as another machine can check them. This machine's hashes are keyed with a secret of its own.
import { randomHex } from '../../ledger/capture.ts';
import { type Digest, digestFrom } from '../../ledger/keys/files.ts';
import { FOLDER, fileOf, nameBelow, rehash } from './file.ts';
import type { Source } from './source.ts';

/** No hash is spelt so. */
const STALE = 'stale';

/** A file outside the checkout is left out. One that Git ignores may be a secret, so it gets no hash to guess from. */
export function portableSources(digest: Digest): (sources: Source[], root: string) => Source[] {
  const listings = new Map<string, Set<string>>();
  return (sources, root) =>
    sources.flatMap((source): Source | [] => {
      const { kind, ref, hash } = source;
      if (kind === 'commit') return source;
      if (kind !== 'file' && kind !== 'receipt') return { kind, ref };
      if (nameBelow(root, fileOf(source)) === undefined) return [];
      const listing = listings.get(root) ?? filesOf(root);
      listings.set(root, listing);
      if (!hash || hash === FOLDER || !listing.has(fileOf(source))) return { kind, ref };
      const salt = randomHex();
      return { ...source, salt, hash: rehash(source, root, digest, digestFrom(salt)) ?? STALE };
    });
}

function filesOf(root: string): Set<string> {
  const { stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', ['-C', root, 'ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
      timeout: 3000,
    });
  return new Set(stdout?.split('\0'));
}
