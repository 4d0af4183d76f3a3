// Tokens by quarter of an hour, which every time zone's day is made of.
import type { Index } from '../../ledger/indexes.ts';

export const QUARTER_MS = 900_000;

const tokens = (kind: string): string => `coalesce(extensions ->> '$.tokens.${kind}', 0)`;

/** The sizes past which some model charges more for a request. `over` is the greatest that one exceeds. */
export const LARGE_REQUESTS = [272_000, 200_000];

/** Requests of one size, to one model, from one host in the project with that `id`. */
export interface RequestKind {
  id: string | null;
  host: string | null;
  model: string;
  over: number;
}

/** In the order of first use, so that kinds get the same numbers wherever ranges are cut. */
const USED = `
  SELECT json_object('id', CAST(extensions ->> 'project' AS TEXT), 'host', header ->> '$.agent.name', 'model', model, 'over', over),
    quarter, input, output, read, written
  FROM (
    SELECT quarter, stream, model,
      CASE ${LARGE_REQUESTS.map((size) => `WHEN input + read + written > ${size} THEN ${size}`).join(' ')} ELSE 0 END AS over,
      min(leaf) AS first, total(input) AS input, total(output) AS output, total(read) AS read, total(written) AS written
    FROM (
      SELECT leaf, coalesce(unixepoch(at), 0) / ${QUARTER_MS / 1000} AS quarter, stream,
        concat(extensions ->> 'model') AS model, ${tokens('input')} AS input, ${tokens('output')} AS output,
        ${tokens('cacheRead')} AS read, ${tokens('cacheWrite')} AS written
      FROM events NOT INDEXED WHERE leaf >= ? AND leaf < ? AND instr(extensions, '"tokens":') LIMIT -1)
    WHERE input + output + read + written > 0 GROUP BY 1, 2, 3, 4)
  CROSS JOIN events USING (stream) JOIN streams ON id = stream WHERE seq = 0 AND NOT instr(type, '.') ORDER BY first`;

const ADD = `
  INSERT INTO token_usage SELECT ?2, no, ?3, ?4, ?5, ?6 FROM request_kinds WHERE kind = ?1
  ON CONFLICT DO UPDATE SET input = input + excluded.input, output = output + excluded.output,
    cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write`;

export const usageIndex: Index = {
  name: 'usage',
  version: 2,
  isAudited: true,
  tables: {
    request_kinds: '(no INTEGER PRIMARY KEY, kind TEXT UNIQUE)',
    token_usage: `(
      quarter INTEGER, kind INTEGER, input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER,
      PRIMARY KEY (quarter, kind)) WITHOUT ROWID`,
  },
  add(ledger, from, to) {
    for (const used of ledger.rows<[kind: string, ...number[]]>(USED, from, to)) {
      ledger.sql('INSERT OR IGNORE INTO request_kinds VALUES (NULL, ?)').run(used[0]);
      ledger.sql(ADD).run(...used);
    }
  },
  // It is made of extensions, which outlive erasure.
  forget: () => undefined,
};
