// Tokens by quarter of an hour, which every time zone's day is made of.
import type { Index } from '../../ledger/indexes.ts';

export const QUARTER_MS = 900_000;

const tokens = (kind: string): string => `coalesce(extensions ->> '$.tokens.${kind}', 0)`;

/** The sizes past which some model charges more for a request. `over` is the greatest that one exceeds. */
export const LARGE_REQUESTS = [272_000, 200_000];

const ADD = `
  INSERT INTO token_usage
  SELECT quarter, stream, model,
    CASE ${LARGE_REQUESTS.map((size) => `WHEN input + read + written > ${size} THEN ${size}`).join(' ')} ELSE 0 END,
    total(input), total(output), total(read), total(written)
  FROM (
    SELECT coalesce(unixepoch(at), 0) / ${QUARTER_MS / 1000} AS quarter, stream,
      coalesce(extensions ->> 'model', '') AS model, ${tokens('input')} AS input, ${tokens('output')} AS output,
      ${tokens('cacheRead')} AS read, ${tokens('cacheWrite')} AS written
    FROM events NOT INDEXED WHERE leaf >= ? AND leaf < ? AND instr(extensions, '"tokens":') LIMIT -1)
  WHERE input + output + read + written > 0 GROUP BY 1, 2, 3, 4
  ON CONFLICT DO UPDATE SET input = input + excluded.input, output = output + excluded.output,
    cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write`;

export const usageIndex: Index = {
  name: 'usage',
  version: 1,
  isAudited: true,
  tables: {
    token_usage: `(
      quarter INTEGER, stream INTEGER, model TEXT, over INTEGER,
      input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER,
      PRIMARY KEY (quarter, stream, model, over)) WITHOUT ROWID`,
  },
  add(ledger, from, to) {
    ledger.sql(ADD).run(from, to);
  },
  // It is made of extensions, which outlive erasure.
  forget: () => undefined,
};
