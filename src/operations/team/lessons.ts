import * as z from 'zod/mini';
import { pageAfter } from '../../team/memory/feed.ts';
import { operation } from '../operation.ts';
import { teamOf } from './replica.ts';

export const sharedLessons = operation(
  "Give the next page of what the team's machines have shared or withdrawn.",
  z.strictObject({ after: z._default(z.string().check(z.maxLength(100)), '') }),
  ({ after }, context) => {
    const { database, holder, signer } = teamOf(context);
    return database.snapshot((sql) => pageAfter(sql, holder.projects ?? 'all', after, signer));
  },
);
