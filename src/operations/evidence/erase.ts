// Erasing belongs to a person, so neither HTTP nor MCP offers it.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { leavesOfLoan, loansIndex } from '../../credit/loans-index.ts';
import { ShadowError } from '../../error.ts';
import { type Ranges, toRanges } from '../../evidence/ranges.ts';
import { filesIn, readText, replaceFile } from '../../files.ts';
import { type Copy, copiesHolding, copiesPath } from '../../ledger/erasure/copies.ts';
import { erasePayloads, removeReplacedLedgers } from '../../ledger/erasure/erase.ts';
import { choose, type Part, type Selection } from '../../ledger/erasure/selection.ts';
import { patternFor } from '../../ledger/erasure/text-match.ts';
import { refresh } from '../../ledger/indexes.ts';
import { replacedFolder } from '../../ledger/keys/files.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { forgetTranscripts, leftoverFiles } from '../../record/leftovers.ts';
import { findSession } from '../../record/sessions.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import { takeInSpool } from '../../record/spool.ts';
import { syncInBackground } from '../../team/sync/follow-up.ts';
import { parseMoment } from '../days.ts';
import { INDEXES } from '../indexes.ts';
import { renewBriefingFiles } from '../memory/briefing-files.ts';
import { operation } from '../operation.ts';
import { sessionId } from '../record/sessions.ts';
import type { Choice } from '../team/erase.ts';
import type { Team } from '../team/replica.ts';
import { eventNumbers, onlyStream, parseEvents, soughtText } from './choices.ts';

const input = z.strictObject({
  id: z.optional(sessionId),
  events: z.optional(eventNumbers),
  match: z.optional(soughtText),
  /** A loan's whole id: its credit decisions and notices. */
  loan: z.optional(z.string().check(z.minLength(1))),
  /** A day, whose start is meant, a time with its zone, or an age such as `90d`. */
  before: z.optional(z.string()),
  dryRun: z.optional(z.boolean()),
});

export interface ErasureReport {
  dryRun: boolean;
  payloads: number;
  sessions: { id: string; payloads: number; events: Ranges }[];
  /** Files of Shadow's own that go whole. */
  files: string[];
  /** Exports and backups that hold some of the payloads. */
  unreachable: Copy[];
  /** Where the text is still: in the signed ids and names of these sessions, and in these settings and plans. */
  remaining: { sessions: string[]; files: string[] };
}

export const erase = operation(
  'Erase payloads for good, by session, event, loan, text or age.',
  input,
  async (given, context): Promise<ErasureReport> => {
    const { home, progress } = context;
    const { dryRun = false } = given;
    const pattern = given.match === undefined ? undefined : patternFor(given.match);
    const before = given.before === undefined ? undefined : parseMoment(given.before);
    checkChosen(given);
    const by = (['id', 'events', 'match', 'loan', 'before'] as const).filter(
      (name) => given[name] !== undefined,
    );
    const because = { by, ...(before && { before }) };
    if (context.team) return onTeam(context.team, { ...given, pattern, before, because });
    // Other commands go on when the spool cannot be taken in. Here that would leave a copy.
    const recorder = await context.recorder();
    while (takeInSpool(recorder));
    const { ledger } = recorder;
    refresh(ledger, [sessionsIndex, loansIndex], progress);

    const { parts: erased, indelibleIn } = ledger.read(() => {
      const leaves = given.loan === undefined ? undefined : leavesOfLoan(ledger, given.loan);
      return choose(ledger, { ...sessionPart(ledger, given), leaves, pattern, before }, progress);
    });
    const leaves = erased.flatMap((part) => part.leaves);
    const leftovers = leftoverFiles(home, pattern);
    const report = {
      dryRun,
      payloads: leaves.length,
      sessions: erased.map(({ stream, seqs }) => ({
        id: stream,
        payloads: seqs.length,
        events: toRanges(seqs),
      })),
      files: [...leftovers, ...filesIn(replacedFolder(home))],
      unreachable: copiesHolding(home, erased),
      remaining: { sessions: indelibleIn, files: pattern ? settingsHolding(home, pattern) : [] },
    };
    if (dryRun) return report;

    for (const path of [...leftovers, join(home, 'cache')]) rmSync(path, { force: true, recursive: true });
    ledger.write(() => forgetTranscripts(ledger, withoutStart(erased), pattern));
    erasePayloads(ledger, { leaves, indexes: INDEXES, because, progress });
    removeReplacedLedgers(home);
    if (pattern) dropLines(copiesPath(home), pattern);
    syncInBackground(context.home);
    await renewBriefingFiles(context);
    return report;
  },
);

async function onTeam(team: Team, choice: Choice): Promise<ErasureReport> {
  const { sessions, indelibleIn } = await (await import('../team/erase.ts')).eraseFromTeam(team, choice);
  const payloads = sessions.reduce((sum, session) => sum + session.payloads, 0);
  const remaining = { sessions: indelibleIn, files: [] };
  return { dryRun: choice.dryRun ?? false, payloads, sessions, files: [], unreachable: [], remaining };
}

function checkChosen({ id, events, match, loan, before }: z.output<typeof input>): void {
  if (events !== undefined && id === undefined) {
    throw new ShadowError('USAGE', 'event numbers need a session', 'give its id too');
  }
  if ((id ?? match ?? loan ?? before) === undefined) {
    throw new ShadowError(
      'USAGE',
      'nothing was chosen',
      'give a session id, --match TEXT, --loan ID or --before DAY',
    );
  }
}

function sessionPart(ledger: Ledger, { id, events }: z.output<typeof input>): Selection {
  if (id === undefined) return {};
  const session = findSession(ledger, id);
  const seqs = events === undefined ? undefined : parseEvents(events, onlyStream(session));
  return { streams: session.streams, seqs };
}

/** A session's first event is the one that holds its folders. */
function withoutStart(erased: Part[]): Set<string> {
  return new Set(erased.filter(({ seqs }) => seqs[0] === 0).map(({ stream }) => stream));
}

/** These are the user's own, such as a pattern to redact or a plan, so they are named and left. */
function settingsHolding(home: string, pattern: RegExp): string[] {
  const own = [...filesIn(home), ...filesIn(join(home, 'keys')), ...filesIn(join(home, 'plans'), true)];
  return own.filter((path) => /\.(json|md)$/.test(path) && pattern.test(readText(path)));
}

/** An export may be named after the person in it. */
function dropLines(path: string, pattern: RegExp): void {
  const lines = existsSync(path) ? readText(path).split('\n') : [];
  const kept = lines.filter((line) => !pattern.test(line));
  if (kept.length < lines.length) replaceFile(path, kept.join('\n'));
}
