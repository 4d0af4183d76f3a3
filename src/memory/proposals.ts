// Lessons that the record suggests: a command that failed, and the variant of it that then worked.
import { asObject, asString, stringsIn } from '../json.ts';
import { dataOf, type StoredEvent, selectEvents } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Given } from './compose.ts';
import { opening } from './line.ts';
import { recentSessions } from './past-sessions.ts';
import type { Project } from './project.ts';

const SESSIONS = 20;
const EVENTS = 3000;
/** How many commands later the variant may come. */
const WITHIN = 3;
const LONGEST_COMMAND = 300;
/** These exit with a failure when they only find nothing. */
const LOOKS = /^(grep|rg|ls|cat|find|test|\[|diff|cmp|which|head|tail|sed|stat|cd|shadow)\b/;

export interface Proposal extends Given {
  session: string;
  /** The two commands: the same pair is proposed once. */
  pair: string;
}

interface Run {
  command: string;
  call: StoredEvent;
  /** How many edits came before it. */
  edits: number;
  outcome?: StoredEvent;
}

export function findProposals(ledger: Ledger, project: Project): Proposal[] {
  return recentSessions(ledger, project, SESSIONS).flatMap(({ id, stream }) => {
    const runs = runsIn(ledger, stream);
    const name = ledger.sql<{ name: string }>('SELECT name FROM streams WHERE id = ?').get(stream)?.name;
    return runs.flatMap((worked, at) => {
      const failed = runs.slice(Math.max(0, at - WITHIN), at).findLast((run) => isFixedBy(run, worked));
      // One that later works as it is was put right by something else.
      if (!failed?.outcome || runs.slice(at).some((run) => run.command === failed.command && hasWorked(run)))
        return [];
      const error = opening(stringsIn(dataOf(failed.outcome)).join(' '), 160);
      return {
        content: `Run \`${worked.command}\`, not \`${failed.command}\`, which failed: ${error}`,
        category: 'command',
        sources: [failed.outcome, worked.call].map(({ seq }) => `event:${name}#${seq}`),
        session: id,
        pair: `${failed.command}\n${worked.command}`,
      };
    });
  });
}

const hasWorked = ({ outcome }: Run): boolean => outcome?.type === 'tool_result';

/** Most of the failed command's words are in the other, and no file was edited between the two. */
function isFixedBy(failed: Run, worked: Run): boolean {
  if (failed.outcome?.type !== 'tool_error' || !hasWorked(worked) || failed.edits !== worked.edits)
    return false;
  if (failed.command === worked.command || LOOKS.test(failed.command)) return false;
  const [before, after] = [failed, worked].map(({ command }) => new Set(command.split(/\s+/))) as [
    Set<string>,
    Set<string>,
  ];
  const shared = [...before].filter((word) => after.has(word)).length;
  const isSibling = before.size === 2 && after.size === 2 && [...before][0] === [...after][0];
  // `git push` and then `git status` share half their words, and are two different acts.
  return shared >= before.size / 2 && shared >= after.size / 4 && !isSibling;
}

function runsIn(ledger: Ledger, stream: number): Run[] {
  const where = `
    WHERE stream = ?1 AND seq > (SELECT length FROM streams WHERE id = ?1) - ${EVENTS}
      AND type IN ('tool_call', 'tool_result', 'tool_error') ORDER BY at, seq`;
  const runs = new Map<string, Run>();
  const outcomes = new Map<string, StoredEvent>();
  let edits = 0;
  for (const event of selectEvents(ledger, where, stream)) {
    const { call, denied } = JSON.parse(event.extensions);
    if (event.type !== 'tool_call') {
      if (!denied) outcomes.set(call, event.type === 'tool_error' ? event : { ...event, payload: null });
      continue;
    }
    const data = asObject(dataOf(event));
    if (data.edits) edits++;
    const command = asString(asObject(data.input).command ?? asObject(data.input).cmd)?.trim();
    if (command && command.length <= LONGEST_COMMAND) runs.set(call, { command, call: event, edits });
  }
  return [...runs].map(([call, run]) => ({ ...run, outcome: outcomes.get(call) }));
}
