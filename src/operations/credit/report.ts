import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { figuresOf } from '../../credit/report/figures.ts';
import { writePacket } from '../../credit/report/packet.ts';
import type { Report } from '../../credit/report/page.ts';
import { readGroups } from '../../credit/sheet/groups.ts';
import { ShadowError } from '../../error.ts';
import { fingerprint } from '../../evidence/public-key.ts';
import { localDay } from '../../record/cost/cost.ts';
import { parsePeriod } from '../days.ts';
import { operation } from '../operation.ts';
import { keysForAudit } from './shared.ts';

export const creditReport = operation(
  "Write an examiner's packet for a period.",
  z.strictObject({
    /** Local days, both included. */
    since: z.optional(z.string()),
    until: z.optional(z.string()),
    /** The path of a CSV file with each loan's id and group. */
    groups: z.optional(z.string()),
    groupColumn: z.optional(z.string()),
    /** A folder that is new or empty. */
    output: z.optional(z.string().check(z.minLength(1))),
  }),
  async (input, context): Promise<Report & { folder: string }> => {
    const { since = null, until = null } = parsePeriod(input);
    const isWanted = (at: string, day = localDay(new Date(at))): boolean =>
      day >= (since ?? day) && day <= (until ?? day);
    const groups = input.groups === undefined ? undefined : await readGroups(input.groups, input.groupColumn);
    const folder = resolve(input.output ?? `credit-report-${localDay(new Date())}`);
    const ledger = await context.open();
    return ledger.read(() => {
      const figures = figuresOf(
        ledger,
        { keys: keysForAudit(context, ledger), isWanted, progress: context.progress },
        groups,
      );
      const { ok, brokenAt, reason } = figures.audit;
      if (!ok)
        throw new ShadowError('LEDGER_TAMPERED', `decision ${brokenAt}: ${reason}`, 'run `shadow verify`');
      if (figures.decisions === 0) {
        throw new ShadowError(
          'NOT_FOUND',
          'no decision was made in this period',
          'see `shadow credit decisions`',
        );
      }
      const period = { since, until, timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone };
      const report = {
        period,
        madeAt: new Date().toISOString(),
        signer: fingerprint(ledger.signer.publicKey),
        ...figures,
      };
      writePacket(ledger, { folder, report, isWanted, warn: context.warn });
      return { folder, ...report };
    });
  },
);
