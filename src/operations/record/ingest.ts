// How operations that programs call at a high rate write: in groups, and without letting the indexes fall behind.
import { GroupCommit } from '../../ledger/group-commit.ts';
import { advance, coverageOf, refreshIn } from '../../ledger/indexes.ts';
import type { Writer } from '../../ledger/writer.ts';
import { RECORD_INDEXES } from '../../record/indexes.ts';
import { Policy } from '../../record/policy.ts';
import type { Work } from '../../record/posted/sessions.ts';
import { Recorder, type Scribe } from '../../record/recorder.ts';
import { sessionsIndex } from '../../record/sessions-index.ts';
import type { Context } from '../context.ts';
import { writtenBy } from '../team/project.ts';

/** A burst may run this far ahead, which a reader makes up in about a second. Past it, writers do the indexing. */
const MAX_LAG = 50_000;

/** `prepare` gets the user's settings as they are now, and returns the work that needs the lock. */
export async function ingest<Result>(
  context: Context,
  prepare: (scribe: Scribe) => Work<Result>,
): Promise<Result> {
  const { team } = context;
  if (team) return team.logs.write(writtenBy(team), prepare(team.scribe));
  const ledger = await context.open();
  const work = prepare(new Recorder(ledger, await Policy.load(context.home)));
  return GroupCommit.of(ledger).write((writer) => {
    const before = writer.size;
    const result = work(Object.assign(writer, { isSession: (id: string) => isSession(writer, id) }));
    keepUp(writer, writer.size - before);
    return result;
  });
}

function isSession(writer: Writer, id: string): boolean {
  refreshIn(writer, sessionsIndex);
  return writer.ledger.sql('SELECT 1 FROM session_streams WHERE session = ?').get(id) !== undefined;
}

/** An index that is far behind gains a little on each write, and holds up none for long. */
function keepUp(writer: Writer, added: number): void {
  for (const index of RECORD_INDEXES) {
    let covered = coverageOf(writer.ledger, index) ?? 0;
    const goal = Math.min(writer.size - MAX_LAG, covered + 2 * added);
    while (covered < goal) covered = advance(writer, index);
  }
}
