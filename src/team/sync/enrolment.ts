// What a machine keeps of its team: the server, the token, and which payloads may leave.
import { existsSync } from 'node:fs';
import { ShadowError } from '../../error.ts';
import { isPublicKey, type PublicKey } from '../../evidence/public-key.ts';
import { readText, replaceFile } from '../../files.ts';
import { asObject, parseObject } from '../../json.ts';
import { enrolmentPath } from './follow-up.ts';

export interface Server {
  /** With no slash at its end. */
  url: string;
  token: string;
}

/** Whose payloads may leave the machine. Of the rest, only hashes and ids do. */
export interface Sharing {
  /** `id` is as `projectId` gives it. The folder only names it for people, and stays here. */
  projects: { id: string; folder: string }[];
  /** Every project, and sessions that belong to none. */
  all: boolean;
  /** Shadow's own streams, such as boards and credit decisions. */
  own: boolean;
}

export interface Enrolment extends Server {
  /** The server's key, pinned when the machine enrolled, or the one that it has since been rotated to. */
  key: PublicKey;
  /** What `key` was at first, if it was rotated. */
  firstKey?: PublicKey;
  sharing: Sharing;
  /** New with each choice, which tells the next sync to look for earlier payloads. */
  revision: string;
  /** NODE_EXTRA_CA_CERTS, as it was then. */
  certificates?: string;
}

export const SHARING_NOTHING: Sharing = { projects: [], all: false, own: false };

/** Any other would fail as a header, with an error that quotes it. */
export function isToken(value: unknown): boolean {
  return typeof value === 'string' && /^[!-~]{1,4096}$/.test(value);
}

export function readEnrolment(home: string): Enrolment | undefined {
  const path = enrolmentPath(home);
  if (!existsSync(path)) return undefined;
  const stored = parseObject(readText(path)) ?? {};
  const { projects, all, own } = asObject(stored.sharing);
  const isWhole =
    URL.canParse(String(stored.url)) &&
    isToken(stored.token) &&
    typeof stored.revision === 'string' &&
    isPublicKey(stored.key) &&
    Array.isArray(projects) &&
    [all, own].every((choice) => typeof choice === 'boolean');
  if (isWhole) return stored as unknown as Enrolment;
  throw new ShadowError('CONFIG_INVALID', `${path} is damaged`, 'run `shadow sync leave`, and enrol again');
}

export function requireEnrolment(home: string): Enrolment {
  const enrolment = readEnrolment(home);
  if (enrolment) return enrolment;
  throw new ShadowError(
    'NOT_ENROLLED',
    'this machine belongs to no team',
    'put a token in SHADOW_SYNC_TOKEN, and run `shadow sync enrol URL`',
  );
}

/** As it is now. It is read for each batch, so that leaving or sharing less stops a long sync at once. */
export function stillEnrolled(home: string, { url, key }: Enrolment): Enrolment {
  const now = requireEnrolment(home);
  if (now.url === url && now.key === key) return now;
  throw new ShadowError(
    'CONFLICT',
    'the machine was enrolled elsewhere during the sync',
    'run `shadow sync` again',
  );
}

/** Stays the same through the server's rotations, and changes with the team. */
export function teamIdOf({ key, firstKey = key }: Enrolment): PublicKey {
  return firstKey;
}

export function keepEnrolment(home: string, enrolment: Enrolment): void {
  replaceFile(enrolmentPath(home), `${JSON.stringify(enrolment, null, 2)}\n`);
}

export function sharesProject({ projects, all }: Sharing, project: string | undefined): boolean {
  return all || projects.some(({ id }) => id === project);
}
