// What a new chat is told of the board. It parses no Markdown, and asks no origin.
import { ShadowError } from '../error.ts';
import { asObject, asString } from '../json.ts';
import { checkedDataOf, selectEvents } from '../ledger/events.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Board } from './board.ts';
import { claimsOf, type OwnClaim } from './claims.ts';
import { boardsAt } from './nested.ts';
import { finishCommand, planOption } from './packet.ts';
import { cachedPlan } from './plan/cache.ts';
import { readPlanBytes } from './plan/file.ts';
import type { Plan } from './plan/plan.ts';
import { Standing } from './standing.ts';

const MAX_HELD = 5;
const MAX_FILES = 12;
const MAX_COMMANDS = 5;

export interface HeldRow {
  row: string;
  seat: string;
  /** Empty once erased. */
  text: string;
  proof: string;
  returnBy: string;
  isStale: boolean;
  /** The latest session that worked on it. */
  session: string | null;
  /** By that session's edit tools, and its last commands. */
  filesChanged: string[];
  commands: { command: string; outcome: 'ok' | 'failed' | 'interrupted' }[];
  /** The command that finishes it. */
  finish: string;
}

export interface BoardBriefing {
  path: string;
  /** The most recently claimed first. */
  held: HeldRow[];
  /** The plan has changed since a command last read it, so `next` is not known. */
  isUnread: boolean;
  next: { row: string; text: string } | null;
}

/** Undefined where the folder has no plan. Refresh the board and sessions indexes first. */
export function boardBriefing(ledger: Ledger, folder: string): BoardBriefing | undefined {
  const boards = boardsAt(ledger, folder);
  const [board] = boards;
  if (!board) return undefined;
  const { place } = board;
  return ledger.read(() => {
    const claims = claimsOf(board);
    const latest = boards
      .flatMap((each) => [...claimsOf(each).values()].map((claim) => ({ each, claim })))
      .sort((one, other) => other.claim.leaf - one.claim.leaf)
      .slice(0, MAX_HELD);
    const plan = knownPlan(ledger.home, place.path);
    const next = plan && new Standing(board, plan).next(({ id }) => !claims.has(id));
    return {
      path: place.path,
      isUnread: !plan && board.isRegistered,
      held: latest.map(({ each, claim }) => describe(each, claim)),
      next: next ? { row: next.id, text: next.text } : null,
    };
  });
}

function knownPlan(home: string, path: string): Plan | undefined {
  try {
    return cachedPlan(home, path, readPlanBytes(path));
  } catch (error) {
    // The claims are worth telling whatever has become of the file, and `status` names its fault.
    if (error instanceof ShadowError) return undefined;
    throw error;
  }
}

function describe(board: Board, { row, owner: seat, returnBy, isStale, leaf }: OwnClaim): HeldRow {
  const { text, proof } = board.dataAt(leaf);
  // A chat that died before doing anything must not hide the one before it, nor an adoption its predecessor.
  const sessions = board
    .select<{ session: string }>('board_work', 'AND row = ? ORDER BY leaf DESC LIMIT 3', row)
    .map(({ session }) => session);
  const streams = 'SELECT stream FROM session_streams WHERE session IN (SELECT value FROM json_each(?))';
  const files = board.ledger
    .sql<{ path: string }>(`
      SELECT path FROM proposed_edits JOIN session_files USING (stream, path) WHERE stream IN (${streams})
      GROUP BY path ORDER BY max(call_leaf) DESC LIMIT ${MAX_FILES}`)
    .all(JSON.stringify(sessions));
  return {
    row,
    seat,
    text: asString(text) ?? '',
    proof: asString(proof) ?? '',
    returnBy,
    isStale,
    session: sessions[0] ?? null,
    filesChanged: files.map(({ path }) => path),
    commands: sessions
      .flatMap((session) => lastCommands(board.ledger, session))
      .slice(0, MAX_COMMANDS)
      .reverse(),
    finish: finishCommand(row, asString(proof) ?? '', seat, planOption(board.place)),
  };
}

/** Newest first, from the session's last events. */
function lastCommands(ledger: Ledger, session: string): HeldRow['commands'] {
  const stream = ledger.sql<{ id: number }>('SELECT id FROM streams WHERE name = ?').get(session)?.id ?? -1;
  const outcomes = new Map<unknown, 'ok' | 'failed'>();
  const commands: HeldRow['commands'] = [];
  for (const event of selectEvents(ledger, 'WHERE stream = ? ORDER BY seq DESC LIMIT 200', stream)) {
    if (!event.type.startsWith('tool_')) continue;
    const { call } = JSON.parse(event.extensions);
    if (event.type !== 'tool_call') {
      outcomes.set(call, event.type === 'tool_result' ? 'ok' : 'failed');
      continue;
    }
    const input = asObject(asObject(checkedDataOf(event)).input);
    const command = asString(input.command ?? input.cmd);
    if (command)
      commands.push({
        command: command.slice(0, 200).toWellFormed(),
        outcome: outcomes.get(call) ?? 'interrupted',
      });
    if (commands.length === MAX_COMMANDS) break;
  }
  return commands;
}
