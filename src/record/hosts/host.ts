// The contract of a host's adapter. It only translates: redaction, identity and storage are shared.
import type { JsonObject } from '../../json.ts';
import type { Sighting } from '../drafts.ts';
import type { Intake } from '../intake.ts';

export interface Formats {
  /** How to read the files that the host leaves. */
  transcripts: LineFormat | FileFormat;
  /** Where it keeps every session in one file. Only `shadow import` reads that. */
  database?: FileFormat;
}

export interface Hooks {
  /** `event` is the launcher's second argument, for a host whose payloads do not name theirs. */
  read(payload: JsonObject, event?: string): HookReading | undefined;
  /** Where other hosts run this one's hooks too: the name of the host that sent this payload, if it is one of them. */
  otherCaller?(payload: JsonObject): string | undefined;
  /** The answer that stops a tool call. */
  deny(reason: string): Answer;
  /** The answer that puts a briefing before the model. */
  brief?(text: string, payload: JsonObject): Answer;
  /** The answer for no objection, if that is not silence. */
  allow?: Answer;
}

export interface HookReading extends Sighting {
  transcript?: string;
  /** Names this hook where another may report the same events. Occurrences are then counted for each apart. */
  route?: string;
  /** The host waits for the guard's verdict on the tool call in `drafts`. */
  awaitsVerdict?: boolean;
  /** A session or a subagent is starting. An event that comes at every turn asks only `unless given`. */
  awaitsBriefing?: boolean | 'unless given';
  /** The transcript now holds what hooks miss: model text, tokens and failed edits. */
  endsTurn?: boolean;
}

export interface Answer {
  stdout?: string;
  stderr?: string;
  exitCode?: number;
}

/** Claude Code's answer, which Codex takes too. */
export function denyPreToolUse(reason: string): Answer {
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: reason,
  };
  return { stdout: JSON.stringify({ hookSpecificOutput }) };
}

/** Claude Code's answer, which Codex and Gemini CLI take too. */
export function addContext(
  additionalContext: string,
  { hook_event_name: hookEventName }: JsonObject,
): Answer {
  return { stdout: JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } }) };
}

/** What a format is recognised by. */
export interface Sample {
  path: string;
  /** The first few kilobytes. */
  head: Buffer;
  /** Those of the first lines that are JSON objects. */
  lines: JsonObject[];
}

/** JSON lines that only grow, so reading resumes from a saved offset. */
export interface LineFormat<State extends object = object> {
  recognises(sample: Sample): boolean;
  /** The state is saved with the offset: keep it small, plain JSON, and free of recorded text. */
  start(path: string): State;
  /** Updates `state`. Never throws on a line of an unknown shape. */
  readLine(line: JsonObject, state: State): Sighting | undefined;
  /** The session's other files, such as those of its subagents. Occurrences are counted across them all. */
  related?(path: string, state: State): string[];
}

/** A file that is read whole each time. What is already stored is recognised by its identity. */
export interface FileFormat {
  recognises(sample: Sample): boolean;
  /** Where a subagent's file lies beside its parent's, and not in a folder below. */
  isSubagent?(sample: Sample): boolean;
  /**
   * Throws a ShadowError for a malformed file, if it can before it yields anything. One too large to hold comes in
   * stretches, each of which is in the ledger before the next is asked for.
   */
  readFile(path: string, intake: Intake): Iterable<Sighting> | AsyncIterable<Iterable<Sighting>>;
}
