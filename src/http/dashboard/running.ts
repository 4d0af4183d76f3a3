// How `shadow browse` finds a server that is already running on this ledger. Each leaves its secret among the keys.
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifWritable, readText, replaceFile } from '../../files.ts';
import { newCode, randomKey, vouch } from './sign-in.ts';

export interface Listing {
  url: string;
  secret: string;
  /** The folder that it was started in. */
  root: string;
}

const ANSWER_MS = 3000;

const folderOf = (home: string): string => join(home, 'keys', 'servers');

/** Returns what takes the listing away again. */
export function announce(home: string, listing: Listing): () => void {
  const path = join(folderOf(home), `${encodeURIComponent(new URL(listing.url).host)}.json`);
  ifWritable(() => {
    mkdirSync(folderOf(home), { recursive: true, mode: 0o700 });
    replaceFile(path, JSON.stringify(listing));
  });
  return () => ifWritable(() => rmSync(path, { force: true }));
}

export async function findRunning(
  home: string,
  suits: (listing: Listing) => boolean,
): Promise<Listing | undefined> {
  const names = existsSync(folderOf(home)) ? readdirSync(folderOf(home)) : [];
  for (const name of names.filter((each) => each.endsWith('.json'))) {
    try {
      const listing = JSON.parse(readText(join(folderOf(home), name))) as Listing;
      if (suits(listing) && (await knowsSecret(listing))) return listing;
    } catch {
      // A server that was killed leaves its listing behind, and nothing answers there.
    }
  }
  return undefined;
}

/** Another program may have the port by now, and must not be sent a person who takes it for Shadow. */
async function knowsSecret({ url, secret }: Listing): Promise<boolean> {
  const challenge = randomKey();
  const options = { signal: AbortSignal.timeout(ANSWER_MS), redirect: 'error' } as const;
  const response = await fetch(`${url}/dashboard/proof/${challenge}`, options);
  return (await response.text()) === vouch(secret, 'challenge', challenge);
}

/** The code is in the fragment, which is not sent with the request for the page. */
export function linkTo({ url, secret }: Listing): string {
  return `${url}/#sign-in=${newCode(secret)}`;
}
