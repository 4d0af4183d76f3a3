// A summary of each stream that is an agent session, and the files that it changed.
import { type Ending, followEnding } from '../evidence/clock.ts';
import { REOPENING_TYPES } from '../evidence/format.ts';
import type { Index } from '../ledger/indexes.ts';
import type { Ledger } from '../ledger/ledger.ts';

/** Left to itself, the planner would serve GROUP BY from an index over the whole ledger. */
const RANGE = 'events NOT INDEXED';
const IN_RANGE = 'leaf >= ?1 AND leaf < ?2';
const tokens = (kind: string): string => `total(extensions ->> '$.tokens.${kind}') FILTER (WHERE hasTokens)`;

const STEPS = [
  // The events of other kinds of stream have dotted types.
  `INSERT INTO session_streams (stream, session, host, project_id, project, root, started_at)
   SELECT stream, name, header ->> '$.agent.name', extensions ->> 'project', text ->> '$.data.project',
     coalesce(text ->> '$.data.worktree', text ->> '$.data.project'), at
   FROM ${RANGE} JOIN streams ON streams.id = stream LEFT JOIN payloads USING (leaf)
   WHERE ${IN_RANGE} AND seq = 0 AND type NOT LIKE '%.%'`,

  // Every clone of a project goes by the folder in which it was first seen.
  `INSERT OR IGNORE INTO project_folders
   SELECT project_id, project FROM ${RANGE} JOIN session_streams USING (stream)
   WHERE ${IN_RANGE} AND seq = 0 AND project_id IS NOT NULL AND project IS NOT NULL ORDER BY leaf`,

  `UPDATE session_streams AS old SET
     session = coalesce(min(old.grouped, new.grouped), old.grouped, new.grouped, session),
     grouped = coalesce(min(old.grouped, new.grouped), old.grouped, new.grouped),
     started_at = min(started_at, coalesce(first_at, started_at)), last_at = max(old.last_at, new.last_at),
     events = old.events + new.events, prompts = old.prompts + new.prompts,
     tool_calls = old.tool_calls + new.tool_calls, failed_calls = old.failed_calls + new.failed_calls,
     input = old.input + new.input, output = old.output + new.output,
     cache_read = old.cache_read + new.cache_read, cache_write = old.cache_write + new.cache_write
   FROM (
     SELECT stream, count(*) AS events, min(at) FILTER (WHERE type != 'error') AS first_at, max(at) AS last_at,
       min(extensions ->> 'session') FILTER (WHERE instr(extensions, '"session":')) AS grouped,
       count(*) FILTER (WHERE type = 'prompt' AND actor = 'user') AS prompts,
       count(*) FILTER (WHERE type = 'tool_call') AS tool_calls,
       count(*) FILTER (WHERE type = 'tool_error' AND extensions ->> 'denied' IS NULL) AS failed_calls,
       ${tokens('input')} AS input, ${tokens('output')} AS output,
       ${tokens('cacheRead')} AS cache_read, ${tokens('cacheWrite')} AS cache_write
     FROM (SELECT *, instr(extensions, '"tokens":') AS hasTokens FROM ${RANGE} WHERE ${IN_RANGE})
     GROUP BY stream
   ) AS new
   WHERE old.stream = new.stream`,

  ...editSteps(RANGE, IN_RANGE),
];

const TURNING_POINTS = `
  SELECT stream, type, at, iif(instr(extensions, '"clockJump":'), extensions ->> 'clockJump', NULL) AS jump FROM ${RANGE}
  WHERE ${IN_RANGE} AND (type IN ('session_end', '${REOPENING_TYPES.join("', '")}') OR jump IS NOT NULL) ORDER BY leaf`;

function followEndings(ledger: Ledger, from: number, to: number): void {
  const stored = ledger.sql<Ending>('SELECT active_at, ended_at FROM session_streams WHERE stream = ?');
  const endings = new Map<number, Ending>();
  for (const [stream, type, at, jump] of ledger.rows<[number, string, string, unknown]>(
    TURNING_POINTS,
    from,
    to,
  )) {
    const ending = endings.get(stream) ?? stored.get(stream);
    if (!ending) continue;
    followEnding(ending, type, at, jump);
    endings.set(stream, ending);
  }
  const update = ledger.sql('UPDATE session_streams SET active_at = ?, ended_at = ? WHERE stream = ?');
  for (const [stream, { active_at, ended_at }] of endings) update.run(active_at, ended_at, stream);
}

/** The streams whose start or edits are among some leaves. */
const TOUCHED = `
  SELECT stream, min(seq) FROM json_each(?) CROSS JOIN events ON leaf = value
  WHERE seq = 0 OR EXISTS (
    SELECT 1 FROM proposed_edits AS edit WHERE edit.stream = events.stream AND call = extensions ->> 'call' AND call_leaf = leaf)
  GROUP BY stream`;

/** All that came from one stream's payloads is derived again, from those that are left. */
const FORGET_EDITS = [
  'DELETE FROM proposed_edits WHERE stream = ?1',
  'DELETE FROM session_files WHERE stream = ?1',
  ...editSteps('events INDEXED BY events_in_order', 'events.stream = ?1'),
];

const FORGET_FOLDERS = [
  'UPDATE session_streams SET project = NULL, root = NULL WHERE stream IN (SELECT value FROM json_each(?1))',
  `DELETE FROM project_folders WHERE project_id IN (
     SELECT project_id FROM session_streams WHERE stream IN (SELECT value FROM json_each(?1)))`,
  `INSERT OR IGNORE INTO project_folders
   SELECT project_id, project FROM session_streams CROSS JOIN events USING (stream)
   WHERE seq = 0 AND project IS NOT NULL AND project_id IN (
     SELECT project_id FROM session_streams WHERE stream IN (SELECT value FROM json_each(?1))) ORDER BY leaf`,
];

function editSteps(source: string, condition: string): string[] {
  return [
    `INSERT OR IGNORE INTO proposed_edits
   SELECT stream, extensions ->> 'call', CASE
       WHEN substr(path, 1, length(root) + 1) IN (root || '/', root || '\\') THEN substr(path, length(root) + 2)
       ELSE path END, leaf
   FROM (
     SELECT leaf, stream, extensions, edit.value ->> 'path' AS path
     FROM ${source} JOIN payloads USING (leaf), json_each(text, '$.data.edits') AS edit
     WHERE ${condition} AND events.type = 'tool_call' AND instr(text, '"edits":[') AND edit.type = 'object'
   ) JOIN session_streams USING (stream)`,

    // An edit counts once a result that follows it shows that it was made.
    `INSERT OR IGNORE INTO session_files
   SELECT events.stream, path FROM ${source} CROSS JOIN proposed_edits AS edit
     ON edit.stream = events.stream AND call = extensions ->> 'call'
   WHERE ${condition} AND type = 'tool_result' AND leaf > edit.call_leaf`,
  ];
}

export const sessionsIndex: Index = {
  name: 'sessions',
  version: 2,
  isAudited: true,
  tables: {
    // `session` is the stream's own name, unless its events put it in a group.
    session_streams: `(
      stream INTEGER PRIMARY KEY, session TEXT, grouped TEXT, host TEXT, project_id TEXT, project TEXT, root TEXT,
      started_at TEXT, last_at TEXT DEFAULT '', active_at TEXT DEFAULT '', ended_at TEXT DEFAULT '',
      events INTEGER DEFAULT 0, prompts INTEGER DEFAULT 0, tool_calls INTEGER DEFAULT 0,
      failed_calls INTEGER DEFAULT 0, input INTEGER DEFAULT 0, output INTEGER DEFAULT 0,
      cache_read INTEGER DEFAULT 0, cache_write INTEGER DEFAULT 0)`,
    project_folders: '(project_id TEXT PRIMARY KEY, folder TEXT) WITHOUT ROWID',
    proposed_edits:
      '(stream INTEGER, call TEXT, path TEXT, call_leaf INTEGER, PRIMARY KEY (stream, call, path)) WITHOUT ROWID',
    session_files: '(stream INTEGER, path TEXT, PRIMARY KEY (stream, path)) WITHOUT ROWID',
  },
  lookups: 'CREATE INDEX session_streams_by_session ON session_streams (session)',
  add(ledger, from, to) {
    for (const step of STEPS) ledger.sql(step).run(from, to);
    followEndings(ledger, from, to);
  },
  forget(ledger, _, { leaves, isLast }) {
    if (!isLast) return;
    const touched = [...ledger.rows<[stream: number, firstSeq: number]>(TOUCHED, JSON.stringify(leaves))];
    const started = JSON.stringify(touched.filter(([, seq]) => seq === 0).map(([stream]) => stream));
    if (started !== '[]') for (const step of FORGET_FOLDERS) ledger.sql(step).run(started);
    for (const [stream] of touched) for (const step of FORGET_EDITS) ledger.sql(step).run(stream);
  },
};
