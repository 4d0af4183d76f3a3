// Claude Code's transcripts: ~/.claude/projects/<folder>/<session>.jsonl, and one file for each subagent.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '#crypto';
import { asCount, asObject, asObjects, asString, type JsonObject } from '../../../json.ts';
import {
  type Draft,
  message,
  modelOutput,
  prompt,
  system,
  toolCall,
  toolError,
  toolResult,
} from '../../drafts.ts';
import { textOf } from '../calls.ts';
import type { LineFormat } from '../host.ts';
import { increaseOf, type RecentUsage } from '../usage.ts';
import { userText } from './prompts.ts';
import { outputOf, toolUse } from './tools.ts';

interface State {
  session: string;
  promptId: string;
  usage: RecentUsage;
  /** A fork begins with a copy of its parent's messages, which are the parent's work and tokens. */
  place: 'start' | 'copy' | 'own';
  /** The copy's first line, which comes again in a file that was joined to itself. */
  copyStart?: string;
  /** Older versions leave no mark on a copy, so there a turn is known by its first line. */
  turn?: string;
  marksCopies?: boolean;
  /** The subagents whose results were seen. */
  agents?: string[];
}

/** These name no session, and a file may begin with any number of them, or hold nothing else. */
const PREAMBLE = ['summary', 'file-history-snapshot'];
const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
/** How versions without `toolDenialKind` say that a call was denied or stopped. */
const DENIAL =
  /^(The user doesn't want to (proceed|take this action)|\[Request interrupted by user|Permission to use .{1,2000} has been denied|Claude requested permissions to )/;

export const transcripts: LineFormat<State> = {
  recognises: ({ lines }) =>
    lines.some(
      ({ type, sessionId, message, leafUuid, messageId }) =>
        (PREAMBLE.includes(type as string) && (leafUuid ?? messageId) !== undefined) ||
        (typeof sessionId === 'string' && typeof type === 'string') ||
        ((type === 'user' || type === 'assistant') && 'content' in asObject(message)),
    ),

  start: (path) => ({ session: basename(path, '.jsonl'), promptId: '', usage: [], place: 'start' }),

  readLine(line, state) {
    state.session = asString(line.sessionId) || state.session;
    state.marksCopies ||= (line.turnPromptId ?? line.requestSessionId) !== undefined;
    if (isCopy(line, state)) return undefined;
    const agent = line.isSidechain === true ? (asString(line.agentId) ?? 'subagent') : undefined;
    if (!agent) state.promptId = asString(line.promptId) ?? state.promptId;
    const drafts = draftsOf(line, state);
    return {
      host: 'claude-code',
      version: asString(line.version),
      session: state.session,
      turn: state.turn,
      cwd: asString(line.cwd),
      // It says HEAD where there is no branch.
      branch: line.gitBranch === 'HEAD' ? undefined : asString(line.gitBranch) || undefined,
      agent,
      at: asString(line.timestamp),
      drafts,
    };
  },

  related(path, { agents = [] }) {
    const folder = join(path.replace(/\.jsonl$/, ''), 'subagents');
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
    return [
      ...names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name)),
      // Older versions keep them beside the sessions.
      ...agents.map((id) => join(dirname(path), `agent-${id}.jsonl`)).filter(existsSync),
    ];
  },
};

/** A copied prompt keeps its old `turnPromptId`, and a copied response names the session that requested it. */
function isCopy(line: JsonObject, state: State): boolean {
  if (state.place === 'own' && (!line.uuid || line.uuid !== state.copyStart)) return false;
  if (line.type === 'assistant' && asObject(line.message).model !== '<synthetic>') {
    state.place = (line.requestSessionId ?? state.session) === state.session ? 'own' : 'copy';
  } else if (line.type === 'user' && line.turnPromptId !== undefined) {
    state.place = line.turnPromptId === (line.promptId ?? line.turnPromptId) ? 'own' : 'copy';
  }
  if (state.place === 'copy') state.copyStart ??= asString(line.uuid);
  return state.place === 'copy';
}

function draftsOf(line: JsonObject, state: State): Draft[] {
  const turn = { id: state.promptId };
  switch (line.type) {
    case 'user':
      return fromUser(line, state);
    case 'assistant':
      return fromAssistant(line, state);
    case 'attachment': {
      const { type, prompt: queued } = asObject(line.attachment);
      return type === 'queued_command' ? [typed(line, textOf(queued), state)] : [];
    }
    case 'system':
      if (line.subtype !== 'compact_boundary') return [];
      return [message({ id: idOf(line) }, 'The conversation was compacted.', 'system')];
    // Written as the host exits.
    case 'cost-state':
      return state.place === 'own' || turn.id ? [system('session_end', turn)] : [];
    default:
      return [];
  }
}

function fromUser(line: JsonObject, state: State): Draft[] {
  const { content } = asObject(line.message);
  const results = asObjects(content).filter((block) => block.type === 'tool_result');
  if (results.length === 0) return content === undefined ? [] : [typed(line, textOf(content), state)];

  const agent = asString(asObject(line.toolUseResult).agentId);
  if (agent && /^[\w-]{1,64}$/.test(agent)) state.agents = [...(state.agents ?? []), agent];
  const isDenied =
    line.toolDenialKind !== undefined || asObject(line.permissionDecision).decision === 'reject';
  return results.map((block) => {
    const call = asString(block.tool_use_id) ?? idOf(line);
    const error = block.is_error === true ? textOf(block.content) : undefined;
    if (error !== undefined) return toolError(call, error, isDenied || DENIAL.test(error));
    return toolResult(call, outputOf((results.length === 1 && line.toolUseResult) || block.content));
  });
}

function typed(line: JsonObject, text: string, state: State): Draft {
  const id = idOf(line);
  state.turn = state.marksCopies || !UUID.test(id) ? undefined : sha256(id + line.timestamp + text);
  if (line.isMeta || line.isCompactSummary) return message({ id }, text, 'system');
  if (line.isSidechain === true) return prompt({ id }, text, 'agent');
  const alias = state.promptId ? '' : undefined;
  return userText({ id: state.promptId, occurrence: 'next', line: asString(line.uuid), alias }, text);
}

/** Each block of a response is a line of its own, which repeats the response's usage. */
function fromAssistant(line: JsonObject, state: State): Draft[] {
  const response = asObject(line.message);
  const blocks = asObjects(response.content);
  const text = textOf(response.content) || undefined;
  const model = asString(response.model);
  if (line.isApiErrorMessage === true) return [system('error', { id: idOf(line) }, { message: text })];
  if (model === '<synthetic>') return text ? [message({ id: idOf(line) }, text, 'system')] : [];

  const id = asString(response.id) ?? idOf(line);
  const usage = asObject(response.usage);
  const total = {
    input: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    cacheRead: asCount(usage.cache_read_input_tokens),
    cacheWrite: asCount(usage.cache_creation_input_tokens),
  };
  const { isFirst, tokens } = increaseOf(state.usage, id, total, asString(line.uuid));
  const thinking = blocks.map((block) => asString(block.thinking) ?? '').join('') || undefined;
  const output = modelOutput(isFirst ? id : `${id}:${idOf(line)}`, { model, tokens, text, thinking });
  const calls = blocks
    .filter((block) => block.type === 'tool_use')
    .map((block) =>
      toolCall(asString(block.id) ?? idOf(line), toolUse(String(block.name), block.input), model),
    );
  return tokens || text || thinking ? [output, ...calls] : calls;
}

function idOf(line: JsonObject): string {
  return asString(line.uuid) ?? sha256(JSON.stringify(line));
}
