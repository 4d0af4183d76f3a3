// dist/brief-main.cjs. It is read only when a session or a subagent starts, so other hooks do not pay for it.
import { existsSync } from 'node:fs';
import { readCursor, writeCursor } from '../ledger/cursors.ts';
import { refresh } from '../ledger/indexes.ts';
import { ledgerPath } from '../ledger/keys/files.ts';
import { Ledger } from '../ledger/ledger.ts';
import { findStream } from '../ledger/streams.ts';
import { BRIEFING_INDEXES, brief } from '../memory/briefing/index.ts';
import { ANYONE } from '../memory/lessons-index.ts';
import { projectAt } from '../memory/project.ts';
import { noteShown } from '../memory/recall.ts';
import type { HookReading } from '../record/hosts/host.ts';
import { Pauses } from '../record/pauses.ts';

const PATIENCE_MS = 750;

/** Calls `give` if there is anything to say, before it notes what was said. */
export function briefAgent(reading: HookReading, home: string, give: (text: string) => void): void {
  const { host, session, parent, cwd, awaitsBriefing } = reading;
  if (!cwd || !existsSync(ledgerPath(home))) return;
  const ledger = new Ledger(home, PATIENCE_MS);
  try {
    const cursor = `briefed/${session}`;
    const start = latestStart(ledger, session);
    const isOnce = awaitsBriefing === 'unless given';
    if (isOnce && ledger.read(() => readCursor(ledger, cursor)) === start) return;
    refreshUnlessBusy(ledger);
    const project = projectAt(cwd, home);
    const { text, lessons, items, omitted } = brief(ledger, project, {
      sessions: [session, parent ?? session],
      isSequel: isResumedUnderNewId(ledger, reading),
    });
    if (items + omitted > 0) give(text);

    const isPaused = new Pauses(home).covering(cwd, new Date().toISOString());
    const by = isPaused ? { name: ANYONE } : { name: host, session: parent ?? session };
    noteShown(ledger, 'brief', { project: project.id, by, lessons });
    if (isOnce) ledger.write(() => writeCursor(ledger, cursor, start));
  } finally {
    ledger.close();
  }
}

function isResumedUnderNewId(ledger: Ledger, { session, drafts }: HookReading): boolean {
  const isResumed = drafts.some(({ type, data }) => type === 'session_start' && data?.source === 'resume');
  return isResumed && !ledger.read(() => findStream(ledger, session));
}

/** It changes when the session is resumed. */
function latestStart(ledger: Ledger, session: string): string {
  const query = `
    SELECT max(seq) AS seq FROM streams JOIN events ON stream = id WHERE name = ? AND type = 'session_start'`;
  return String(ledger.read(() => ledger.sql<{ seq: number | null }>(query).get(session)?.seq ?? 0));
}

function refreshUnlessBusy(ledger: Ledger): void {
  try {
    refresh(ledger, BRIEFING_INDEXES);
  } catch (error) {
    // Whoever writes a lesson indexes it, so only the latest session can be missing.
    if ((error as { code?: string }).code !== 'LEDGER_BUSY') throw error;
  }
}
