// Choosing what leaves the machine belongs to a person, so neither HTTP nor MCP offers these.
import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { formatVerifierKey } from '../../evidence/note.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { enrol, isCutShort, leave, share, unshare } from '../../team/sync/choices.ts';
import { type Enrolment, readEnrolment, type Sharing } from '../../team/sync/enrolment.ts';
import { enrolmentPath } from '../../team/sync/follow-up.ts';
import { teamWitness } from '../../team/sync/protocol.ts';
import { type LastSync, readLastSync } from '../../team/sync/run.ts';
import { operation } from '../operation.ts';

export interface Membership {
  server: string;
  serverKey: string;
  /** For readers of this machine's exports. */
  witnessKey: string;
  sharing: Sharing;
}

export type SyncStatus =
  | { enrolled: false }
  | (Membership & {
      enrolled: true;
      /** Events that the server has not acknowledged. */
      waiting: number;
      syncedAt: string | null;
      failure: NonNullable<LastSync['failure']> | null;
    });

const choice = z.strictObject({
  /** Folders, each of which stands for its project. */
  projects: z.optional(z.array(z.string().check(z.minLength(1)))),
  /** Every project, and sessions that belong to none. */
  all: z.optional(z.boolean()),
  /** Shadow's own streams, such as boards and credit decisions. */
  own: z.optional(z.boolean()),
});

export const syncEnrol = operation(
  "Join a team's server, and pin its key.",
  z.strictObject({
    url: z.string(),
    token: z.string(),
    /** What the team calls this machine, after the token's name. */
    name: z.optional(z.string().check(z.minLength(1), z.maxLength(100))),
    /** The fingerprint that the server's key must have. */
    serverKey: z.optional(z.string()),
    allowHttp: z.optional(z.boolean()),
  }),
  async (joining, context) => {
    const enrolment = await enrol(await context.open(), joining);
    return { ...membershipOf(enrolment), name: enrolment.name };
  },
);

export const syncShare = operation(
  'Let payloads leave the machine, earlier ones too.',
  choice,
  (given, { home, warn }) => {
    const sharing = share(home, given);
    for (const { folder } of sharing.projects.filter(isCutShort))
      warn(
        `${folder} is a shallow clone, which the team takes for another project; use a whole one, as with --filter=blob:none`,
      );
    return sharing;
  },
);

export const syncUnshare = operation('Send only hashes from now on.', choice, (given, { home }) =>
  unshare(home, given),
);

export const syncLeave = operation(
  'Stop syncing, and forget the token.',
  z.strictObject({}),
  (_, { home }) => {
    const changed = existsSync(enrolmentPath(home));
    leave(home);
    return { changed };
  },
);

export const syncStatus = operation(
  'Say what is shared with the team, and what is waiting.',
  z.strictObject({}),
  async (_, context): Promise<SyncStatus> => {
    const enrolment = readEnrolment(context.home);
    if (!enrolment) return { enrolled: false };
    const ledger = await context.ledger();
    const last = readLastSync(context.home);
    const { origin, size } = ledger.read(() => ledger.tip()).checkpoint;
    const waiting = Math.max(0, size - (last.origin === origin ? (last.size ?? 0) : 0));
    return {
      enrolled: true,
      ...membershipOf(enrolment),
      waiting,
      syncedAt: last.at ?? null,
      failure: last.failure ?? null,
    };
  },
);

function membershipOf({ url, key, sharing }: Enrolment): Membership {
  return {
    server: url,
    serverKey: fingerprint(key),
    witnessKey: formatVerifierKey(teamWitness(key)),
    sharing,
  };
}
