import { basename } from 'node:path';
import { sessionsAsJson } from '../operations/record/sessions.ts';
import type { SessionSummary } from '../record/sessions.ts';
import type { Handler } from './command.ts';
import { noneFound } from './none-found.ts';
import { numberOf } from './numbers.ts';
import { count, localTime, oneLine, paint, shortIds, table } from './terminal.ts';
import { describeTimeline } from './timeline.ts';

const ROWS = 30;

interface Filters {
  host?: string;
  project?: boolean;
  limit?: string;
}

export const sessions: Handler<Filters> = async ({ options, shadow, context }) => {
  const asked = numberOf(options.limit);
  const filter = {
    host: options.host,
    projectDir: options.project ? process.cwd() : undefined,
    limit: asked,
  };
  if (options.json) return { data: await sessionsAsJson.run(filter, context), text: () => '' };
  const found = await shadow.sessions({ ...filter, limit: asked ?? ROWS + 1 });
  if (found.length === 0) return noneFound(found, 'No session was found.', options, shadow);
  const text = (): string => {
    const shown = found.slice(0, asked ?? ROWS);
    const short = shortIds(found.map(({ id }) => id));
    const rows = shown.map((session) => [
      paint('cyan', short(session.id)),
      localTime(session.startedAt).slice(0, 16),
      oneLine(session.host, 20),
      oneLine(basename(session.project ?? ''), 24),
      session.prompts,
      session.toolCalls,
      session.failedToolCalls,
      session.filesChanged.length,
      Object.values(session.tokens).reduce((sum, tokens) => sum + tokens),
    ]);
    const headings = ['ID', 'STARTED', 'HOST', 'PROJECT', 'PROMPTS', 'CALLS', 'FAILED', 'FILES', 'TOKENS'];
    return (
      table(rows, headings) + (shown.length < found.length ? '\nThere are older ones: raise --limit.' : '')
    );
  };
  return { data: found, text };
};

export const show: Handler<{ all?: boolean }> = async ({ args: [id = ''], options, shadow }) => {
  const session = await shadow.show({ id });
  const text = (): string => `${describe(session)}\n\n${describeTimeline(session, options.all === true)}`;
  return { data: session, text };
};

function describe(session: SessionSummary): string {
  const { tokens, filesChanged: files, endedAt } = session;
  const more = files.length > 10 ? ` and ${files.length - 10} more` : '';
  return table([
    ['Session', paint('bold', oneLine(session.id, 200))],
    ['Host', oneLine(session.host)],
    ['Project', oneLine(session.project ?? 'unknown')],
    ['Time', `${localTime(session.startedAt)}${endedAt ? ` to ${localTime(endedAt)}` : ', no end recorded'}`],
    [
      'Work',
      `${count(session.prompts, 'prompt')}, ${count(session.toolCalls, 'tool call')} (${session.failedToolCalls} failed)`,
    ],
    ['Files', oneLine(files.slice(0, 10).join(', ') || 'none changed', 400) + more],
    [
      'Tokens',
      `${count(tokens.input)} in, ${count(tokens.output)} out, ${count(tokens.cacheRead)} cache read, ${count(tokens.cacheWrite)} cache write`,
    ],
  ]);
}
