// Turns what a writer typed into a source that can be checked later.
import { realpathSync } from 'node:fs';
import { ShadowError } from '../../error.ts';
import { selectEvents } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { isWithin, nameBelow } from '../../paths.ts';
import { findSession } from '../../record/index.ts';
import { type Caller, isToken } from '../caller.ts';
import type { Project } from '../project.ts';
import { findCommits } from './commit.ts';
import { citeFile } from './file.ts';
import { citeReceipt } from './receipt.ts';
import type { Source } from './source.ts';

/** `given` is already redacted. Throws if it names nothing. A URL is never fetched. */
export function cite(ledger: Ledger, project: Project, given: string, caller?: Caller): Source {
  const isRemote = caller !== undefined && isToken(caller);
  const source = find(ledger, project, given, isRemote);
  if (source) return source;
  throw new ShadowError(
    'NOT_FOUND',
    `the source ${JSON.stringify(given.slice(0, 200))} does not exist${isRemote ? ' in the project' : ''}`,
    'cite FILE, FILE:10-20, commit:SHA, a URL, event:SESSION#SEQ or receipt:ID',
  );
}

function find(ledger: Ledger, project: Project, given: string, isRemote: boolean): Source | undefined {
  if (/^https?:\/\/\S+$/i.test(given)) return { kind: 'url', ref: given };
  const [, kind, name = given] = /^(file|commit|event|receipt):(.+)/s.exec(given) ?? [];
  if (kind === 'event') return citeEvent(ledger, name);
  if (kind === 'receipt') return citeReceipt(ledger, name, project);
  if (kind === 'commit') return citeCommit(name, project);
  const file = isRemote ? citeForToken(ledger, name, project) : citeFile(name, project, ledger.digest);
  return file ?? (/^[0-9a-f]{7,64}$/i.test(name) ? citeCommit(name, project) : undefined);
}

/** A token's holder must learn nothing of the server's other files, not even that they exist. */
function citeForToken({ home, digest }: Ledger, name: string, project: Project): Source | undefined {
  const { root, gitFolder } = project;
  const holds = (folder: string, path: string): boolean => isWithin(realpathSync(folder), path);
  if (gitFolder || (root === process.cwd() && !holds(root, realpathSync(home))))
    return citeFile(name, project, digest, (path) => holds(root, path) && !holds(home, path));
  // Any folder can be named as a project, so this one is not looked in.
  const ref = nameBelow(root, name);
  return ref === undefined ? undefined : { kind: 'file', ref };
}

function citeCommit(name: string, { root }: Project): Source | undefined {
  const hash = findCommits([name], root)[0]?.hash;
  return hash ? { kind: 'commit', ref: `commit:${hash}`, hash } : undefined;
}

function citeEvent(ledger: Ledger, name: string): Source | undefined {
  const [, session, seq] = /^(.+)[#:](\d+)$/.exec(name) ?? [];
  if (!session) return undefined;
  const { streams } = findSession(ledger, session);
  const stream = streams.find(({ name }) => name.startsWith(session)) ?? streams[0];
  const [event] = selectEvents(ledger, 'WHERE stream = ? AND seq = ?', stream.id, Number(seq));
  return event && { kind: 'event', ref: `event:${stream.name}#${event.seq}`, hash: event.hash };
}
