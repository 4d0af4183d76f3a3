import { tryGit } from '../../git.ts';

/** Lists the files of a checkout that Git does not ignore, and asks once for each. Outside Git there are none. */
export function fileLister(): (root: string) => Set<string> {
  const listings = new Map<string, Set<string>>();
  return (root) => {
    const listing =
      listings.get(root) ??
      new Set(tryGit(root, ['ls-files', '-zco', '--exclude-standard'], { timeout: 3000 })?.split('\0'));
    listings.set(root, listing);
    return listing;
  };
}
