// Codex's transcripts: ~/.codex/sessions/YYYY/MM/DD/rollout-<time>-<thread>.jsonl.
import { basename } from 'node:path';
import { sha256 } from '#crypto';
import {
  asCount,
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
  parseObject,
} from '../../../json.ts';
import { type Draft, message, modelOutput, prompt, system, type Tokens } from '../../drafts.ts';
import { textOf } from '../calls.ts';
import type { LineFormat } from '../host.ts';
import { withoutCached } from '../usage.ts';
import { type Calls, readCall, readCompleted, readOutput } from './calls.ts';
import { filesOf, isCopy, type Thread, TIMED_ID } from './threads.ts';

interface State extends Thread, Calls {
  /** Unset until the first `session_meta`. A fork repeats its parent's after its own. */
  session?: string;
  /** The time of that line, which comes again in a file that was joined to itself. */
  begunAt?: string;
  version?: string;
  cwd?: string;
  branch?: string;
  turn: string;
  subagents: string[];
  /** The running total of the last `token_count`. Older versions have only these, and repeat them. */
  total: number;
  hasUsageRecords?: boolean;
  /** A version may write each prompt in two ways. The first in a turn is the one that is read. */
  promptType?: string;
}

const LINE_TYPES = ['session_meta', 'turn_context', 'response_item', 'event_msg', 'token_usage_record'];

export const transcripts: LineFormat<State> = {
  recognises: ({ lines }) =>
    lines.some(({ type, payload }) => LINE_TYPES.includes(type as string) && isObject(payload)),

  start: (path) => ({
    thread: basename(path, '.jsonl').slice(-36),
    turn: '',
    subagents: [],
    open: [],
    total: 0,
  }),

  readLine(line, state) {
    const payload = asObject(line.payload);
    const at = asString(line.timestamp);
    if (line.type === 'session_meta') {
      if (!state.session || (payload.id === state.thread && at && at === state.begunAt))
        begin(payload, at, state);
      return undefined;
    }
    if (isCopy(payload, Date.parse(at ?? ''), state)) {
      state.total = totalOf(payload) || state.total;
      return undefined;
    }
    const session = state.session ?? state.thread;
    const agent = session === state.thread ? undefined : state.thread;
    const drafts = draftsOf(line, state, agent !== undefined);
    return {
      host: 'codex',
      version: state.version,
      session,
      cwd: state.cwd,
      branch: state.branch,
      agent,
      at,
      drafts,
    };
  },

  related: (path, { subagents }) => filesOf(subagents, path),
};

function begin(meta: JsonObject, at: string | undefined, state: State): void {
  [state.begunAt, state.turn, state.total, state.promptType] = [at, '', 0, undefined];
  const spawn = asObject(asObject(asObject(meta.source).subagent).thread_spawn);
  state.thread = asString(meta.id) || state.thread;
  state.session =
    asString(meta.session_id ?? meta.parent_thread_id ?? spawn.parent_thread_id) || state.thread;
  state.version = asString(meta.cli_version);
  state.cwd = asString(meta.cwd);
  state.branch = asString(asObject(meta.git).branch);
  if (meta.forked_from_id) state.copiedAt = Date.parse(at ?? '') || 0;
  // Such a fork points into its parent's file, so its first running total cannot be known for a repeat.
  state.hasUsageRecords = isObject(meta.history_base);
}

function draftsOf(line: JsonObject, state: State, isSubagent: boolean): Draft[] {
  const payload = asObject(line.payload);
  switch (line.type) {
    case 'turn_context':
      state.turn = asString(payload.turn_id) ?? state.turn;
      state.model = asString(payload.model) ?? state.model;
      state.cwd = asString(payload.cwd) ?? state.cwd;
      return [];
    case 'response_item':
      return fromResponse(line, state);
    case 'event_msg':
      return fromEvent(line, state, isSubagent);
    case 'token_usage_record': {
      state.hasUsageRecords = true;
      if ((payload.thread_id ?? state.thread) !== state.thread) return [];
      const model = asString(payload.model) ?? state.model;
      return [
        modelOutput(asString(payload.response_id) ?? idOf(line), { model, tokens: tokensOf(payload.usage) }),
      ];
    }
    case 'compacted':
      return [message({ id: idOf(line) }, 'The conversation was compacted.', 'system')];
    default:
      return [];
  }
}

function fromResponse(line: JsonObject, state: State): Draft[] {
  const item = asObject(line.payload);
  const type = asString(item.type) ?? '';
  if (type.endsWith('_call')) return readCall(item, state);
  if (type.endsWith('_output')) {
    const isSpawn = state.open.some(([id, tool]) => id === item.call_id && tool === 'spawn_agent');
    if (isSpawn) noteSubagents([parseObject(textOf(item.output))?.agent_id], state);
    return readOutput(item, state);
  }
  const text = (item.role === 'assistant' && textOf(item.content)) || undefined;
  const thinking = (type === 'reasoning' && (textOf(item.content) || textOf(item.summary))) || undefined;
  return text || thinking ? [modelOutput(idOf(line), { model: state.model, text, thinking })] : [];
}

function fromEvent(line: JsonObject, state: State, isSubagent: boolean): Draft[] {
  const event = asObject(line.payload);
  const item = asObject(event.item);
  const type = asString(event.type === 'item_completed' ? item.type : event.type);
  const turn = asString(event.turn_id) ?? state.turn;
  switch (type) {
    case 'task_started':
      [state.turn, state.promptType] = [turn, undefined];
      return [];
    case 'UserMessage':
    case 'user_message': {
      state.promptType ??= type;
      if (state.promptType !== type) return [];
      // Joined as the hook's `prompt` is.
      const text =
        asString(event.message) ??
        asObjects(item.content)
          .map((part) => textOf(part.text))
          .join('');
      const identity = { id: turn, like: text.trim(), occurrence: 'next', line: idOf(line) } as const;
      return [prompt(identity, text, isSubagent ? 'agent' : 'user')];
    }
    case 'token_count': {
      const total = totalOf(event);
      if (state.hasUsageRecords || total === 0 || total === state.total) return [];
      state.total = total;
      const tokens = tokensOf(asObject(event.info).last_token_usage);
      return [modelOutput(idOf(line), { model: state.model, tokens })];
    }
    case 'task_complete':
    case 'turn_aborted': {
      const end = system(isSubagent ? 'subagent_stop' : 'turn_end', { id: turn || idOf(line) });
      const cause = asString(asObject(event.error).message);
      return cause ? [system('error', { id: idOf(line) }, { message: cause }), end] : [end];
    }
    default:
      if (event.type !== 'item_completed') return [];
      noteSubagents([item.receiver_thread_ids, item.agent_thread_id].flat(), state);
      return readCompleted(item, state);
  }
}

function noteSubagents(ids: (Json | undefined)[], state: State): void {
  for (const id of ids) {
    if (typeof id === 'string' && TIMED_ID.test(id) && !state.subagents.includes(id))
      state.subagents.push(id);
  }
}

function totalOf(event: JsonObject): number {
  const { input_tokens, output_tokens } = asObject(asObject(event.info).total_token_usage);
  return asCount(input_tokens) + asCount(output_tokens);
}

/** `input_tokens` includes both kinds of cached token, and `output_tokens` includes reasoning. */
function tokensOf(given: Json | undefined): Tokens {
  const usage = asObject(given);
  return withoutCached({
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cached_input_tokens),
    cacheWrite: asCount(usage.cache_write_input_tokens),
  });
}

function idOf(line: JsonObject): string {
  return asString(asObject(line.payload).id) ?? sha256(JSON.stringify(line));
}
