import type { Handler } from './command.ts';
import { noneFound } from './none-found.ts';
import { numberOf } from './numbers.ts';
import { localTime, oneLine, paint, shortIds, table } from './terminal.ts';

const ROWS = 20;

interface Filters {
  host?: string;
  project?: boolean;
  session?: string;
  limit?: string;
}

export const search: Handler<Filters> = async ({ args, options, shadow }) => {
  const limit = numberOf(options.limit) ?? ROWS;
  const hits = await shadow.search({
    query: args.join(' '),
    host: options.host,
    projectDir: options.project ? process.cwd() : undefined,
    session: options.session,
    limit,
  });
  if (hits.length === 0)
    return noneFound(hits, 'Nothing recorded holds all of those words.', options, shadow);
  const text = (): string => {
    const short = shortIds(hits.map(({ session }) => session));
    const rows = hits.map(({ session, seq, at, type, snippet }) => [
      paint('cyan', short(session)),
      seq,
      localTime(at).slice(0, 16),
      oneLine(type, 16),
      oneLine(snippet),
    ]);
    const more = hits.length === limit ? '\nThere may be older ones: raise --limit.' : '';
    return table(rows, ['SESSION', 'SEQ', 'TIME', 'EVENT', 'TEXT']) + more;
  };
  return { data: hits, text };
};
