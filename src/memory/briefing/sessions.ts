// Where earlier sessions stopped.
import { asObject, asString } from '../../json.ts';
import { checkedDataOf, selectEvents } from '../../ledger/events.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import { excerpt, flat } from '../line.ts';
import { type PastSession, recentSessions } from '../past-sessions.ts';
import type { Project } from '../project.ts';
import type { Section } from './fit.ts';

const FILES = 10;
/** How far back the last prompt and reply are looked for. */
const EVENTS = 2000;

export function sessionSection(
  ledger: Ledger,
  project: Project,
  { count, host, except }: { count: number; host?: string; except: string[] },
): Section {
  const sessions = recentSessions(ledger, project, count + except.length, host)
    .filter(({ id }) => !except.includes(id))
    .slice(0, count);
  return {
    title: `Where the last ${sessions.length > 1 ? 'sessions' : 'session'} stopped`,
    items: sessions.map((session) => ({ text: describe(ledger, session) })),
    most: 3000,
  };
}

function describe(ledger: Ledger, { id, stream, host, at, hasEnded }: PastSession): string {
  const last = (condition: string): string | undefined => {
    const [event] = selectEvents(
      ledger,
      `WHERE stream = ?1 AND seq > (SELECT length FROM streams WHERE id = ?1) - ${EVENTS} AND ${condition}
         AND extensions ->> 'agent' IS NULL ORDER BY seq DESC LIMIT 1`,
      stream,
    );
    return event && asString(asObject(checkedDataOf(event)).text);
  };
  const files = ledger
    .sql<{ path: string }>(`SELECT path FROM session_files WHERE stream = ? LIMIT ${FILES + 1}`)
    .all(stream)
    .map(({ path }, nth) => (nth < FILES ? path : 'and more'));
  const facts = {
    'Last asked': last("type = 'prompt' AND actor = 'user'"),
    'Last said': last("type = 'model_output' AND text ->> '$.data.text' != ''"),
    Changed: files.join(', '),
  };
  const state = hasEnded ? 'ended' : 'was cut off, or is still running';
  return [
    flat(`- ${host}, ${at.slice(0, 16).replace('T', ' ')} UTC, ${state}: \`shadow show ${id}\``),
    ...Object.entries(facts).flatMap(([name, text]) => (text ? `  ${name}: ${excerpt(text, 400)}` : [])),
  ].join('\n');
}
