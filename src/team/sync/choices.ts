// What a person decides: which server to join, and which payloads may leave.
import { randomUUID } from 'node:crypto';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ShadowError } from '../../error.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { parseAddress, publicName } from '../../ledger/anchoring/post.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { depthOf, findCheckout, projectId } from '../../ledger/project.ts';
import { isLoopback } from '../../loopback.ts';
import {
  type Enrolment,
  isToken,
  keepEnrolment,
  readEnrolment,
  requireEnrolment,
  SHARING_NOTHING,
  type Sharing,
} from './enrolment.ts';
import { enrolmentPath } from './follow-up.ts';
import { greet, pinServer } from './greet.ts';
import { lastSyncPath } from './run.ts';

export interface Joining {
  url: string;
  token: string;
  name?: string;
  /** The fingerprint that the server's key must have. */
  serverKey?: string;
  allowHttp?: boolean;
}

export interface Choice {
  /** Folders, each of which stands for its project. */
  projects?: string[];
  all?: boolean;
  own?: boolean;
}

/** With the server that it already has, this changes only the address or the token. Sends no event. */
export async function enrol(ledger: Ledger, joining: Joining): Promise<Enrolment & { name: string }> {
  const { home } = ledger;
  const server = { url: addressOf(joining), token: joining.token.trim() };
  if (!isToken(server.token)) {
    throw new ShadowError(
      'USAGE',
      'the token is empty, or is not one word',
      'put it in SHADOW_SYNC_TOKEN or on standard input; the operator makes one with `shadow token create --database URL`',
    );
  }
  const before = readEnrolment(home);
  const expected = joining.serverKey
    ?.trim()
    .toLowerCase()
    .replace(/^(sha256:)?/, 'sha256:');
  const greeted = await greet(ledger, server, expected ?? (before && fingerprint(before.key)), joining.name);
  const certificates = process.env.NODE_EXTRA_CA_CERTS ? resolve(process.env.NODE_EXTRA_CA_CERTS) : undefined;
  // What was chosen for one team was not chosen for another.
  const same =
    before && greeted.keys.includes(before.key) ? before : { key: greeted.key, sharing: SHARING_NOTHING };
  const enrolment = { ...same, ...server, revision: randomUUID(), certificates };
  return { ...pinServer(home, enrolment, greeted), name: greeted.name };
}

function addressOf({ url: given, allowHttp }: Joining): string {
  const url = parseAddress("the server's address", given.trim());
  if (url.username || url.password || url.search) {
    throw new ShadowError(
      'USAGE',
      'the address has a password or a query',
      'give the token on standard input',
    );
  }
  if (url.protocol === 'https:' || allowHttp || isLoopback(url.hostname)) return publicName(url);
  const cause = `over plain http, anyone on the way to ${url.host} could read the token and what is shared`;
  throw new ShadowError('USAGE', cause, 'use https, or add --allow-http if the network is private');
}

export function share(home: string, { projects = [], all = false, own = false }: Choice): Sharing {
  const added = projects.map((folder) => {
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return projectAt(folder, home);
    throw new ShadowError('NOT_FOUND', `${folder} is not a folder`, 'name a folder of the project');
  });
  return choose(home, (before) => ({
    projects: [...new Map([...before.projects, ...added].map((project) => [project.id, project])).values()],
    all: before.all || all,
    own: before.own || own,
  }));
}

export function unshare(home: string, { projects = [], all = false, own = false }: Choice): Sharing {
  const removed = projects.map((folder) => projectAt(folder, home));
  const isSame = (one: Sharing['projects'][number], other: typeof one): boolean =>
    one.id === other.id || one.folder === other.folder;
  return choose(home, (before) => {
    if (before.all && !all && removed.length > 0) {
      throw new ShadowError(
        'CONFLICT',
        'every project is shared',
        'run `shadow sync unshare --all`, then share those that you want',
      );
    }
    // A misspelt folder must not leave the user believing that the real one has stopped.
    const stray = all
      ? undefined
      : removed.find((gone) => !before.projects.some((kept) => isSame(kept, gone)));
    if (stray)
      throw new ShadowError(
        'NOT_FOUND',
        `${stray.folder} is not shared`,
        '`shadow sync status` lists what is',
      );
    return {
      projects: before.projects.filter((kept) => !all && !removed.some((gone) => isSame(kept, gone))),
      all: before.all && !all,
      own: before.own && !own,
    };
  });
}

function projectAt(folder: string, home: string): Sharing['projects'][number] {
  const checkout = findCheckout(resolve(folder));
  return { id: projectId(checkout, home), folder: checkout.main };
}

/** Its id is only the commit where its history was cut, which no other machine takes for the first. */
export function isCutShort({ id, folder }: Sharing['projects'][number]): boolean {
  const { gitFolder } = findCheckout(folder);
  if (!gitFolder || depthOf(gitFolder) !== 'shallow') return false;
  return readFileSync(join(gitFolder, 'shallow'), 'utf8').includes(id.replace('git:', ''));
}

function choose(home: string, change: (before: Sharing) => Sharing): Sharing {
  const enrolment = requireEnrolment(home);
  const sharing = change(enrolment.sharing);
  keepEnrolment(home, { ...enrolment, sharing, revision: randomUUID() });
  return sharing;
}

/** Works offline, and on a damaged file. The server keeps what it has. */
export function leave(home: string): void {
  for (const path of [enrolmentPath(home), lastSyncPath(home)]) rmSync(path, { force: true });
}
