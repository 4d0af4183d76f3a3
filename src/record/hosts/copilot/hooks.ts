// The hook payloads of Copilot CLI (docs.github.com/copilot/reference/hooks-reference) and of Copilot in VS Code.
import { asObject, asString, type Json, type JsonObject, parseObject } from '../../../json.ts';
import {
  type CallId,
  type Draft,
  type Occurrence,
  prompt,
  started,
  system,
  toolCall,
  toolError,
  toolResult,
  UNNAMED,
} from '../../drafts.ts';
import { callLike, unnamedSession } from '../calls.ts';
import type { Hooks } from '../host.ts';
import { toolUse } from './tools.ts';

export const hooks: Hooks = {
  read(given, named) {
    const payload = inSnakeCase(given);
    const event = asString(payload.hook_event_name) ?? named;
    if (!event) return undefined;
    const { timestamp } = payload;
    const cwd = asString(payload.cwd) || undefined;
    return {
      host: 'copilot',
      session: asString(payload.session_id) || unnamedSession('copilot', cwd),
      cwd,
      at: typeof timestamp === 'number' ? timestamp : asString(timestamp),
      drafts: draftsOf(event.toLowerCase(), payload),
      awaitsVerdict: event.toLowerCase() === 'pretooluse',
      awaitsBriefing: /^(session|subagent)start$/i.test(event),
    };
  },
  brief(additionalContext, { hook_event_name: hookEventName = 'SessionStart' }) {
    return {
      stdout: JSON.stringify({ additionalContext, hookSpecificOutput: { hookEventName, additionalContext } }),
    };
  },
  // The CLI reads the decision at the top, and VS Code reads it nested. To either, a failing exit is something else.
  deny(reason) {
    const decision = { permissionDecision: 'deny', permissionDecisionReason: reason };
    const hookSpecificOutput = { hookEventName: 'PreToolUse', ...decision };
    return { stdout: JSON.stringify({ ...decision, hookSpecificOutput }) };
  },
};

/** The spelling of an event's name in the settings decides how its payload is spelt. */
function inSnakeCase(value: Json | undefined): JsonObject {
  const snake = (name: string): string => name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return Object.fromEntries(Object.entries(asObject(value)).map(([name, member]) => [snake(name), member]));
}

function draftsOf(event: string, payload: JsonObject): Draft[] {
  const text = asString(payload.prompt) ?? '';
  switch (event) {
    case 'sessionstart':
      return [started(payload.source)];
    case 'userpromptsubmit':
    case 'userpromptsubmitted':
      return [prompt({ ...UNNAMED, like: text }, text)];
    case 'pretooluse':
    case 'posttooluse':
    case 'posttoolusefailure':
      return ofCall(payload, event === 'pretooluse' ? 'next' : 'latest');
    case 'subagentstop':
      return [system('subagent_stop', UNNAMED)];
    case 'precompact':
      return [system('pre_compact', UNNAMED, { trigger: payload.trigger })];
    case 'stop':
    case 'agentstop':
      return [system('turn_end', UNNAMED)];
    case 'sessionend':
      return [system('session_end', UNNAMED, { reason: payload.reason })];
    default:
      return [];
  }
}

function ofCall(payload: JsonObject, occurrence: Occurrence): Draft[] {
  const given = payload.tool_input ?? payload.tool_args;
  const input = parseObject(asString(given) ?? '') ?? given;
  const id = asString(payload.tool_use_id) ?? callLike([payload.tool_name, input], occurrence);
  const call = toolCall(id, toolUse(asString(payload.tool_name) ?? 'unknown', input));
  return occurrence === 'next' ? [call] : [call, outcomeOf(id, payload)];
}

/** A command that fails counts as a success, with its exit code on the last line. */
const FAILED_COMMAND = /<[^<>\n]*with exit code (?!0>)-?\d+>\s*$/;

function outcomeOf(id: CallId, payload: JsonObject): Draft {
  if (payload.error !== undefined) return toolError(id, payload.error);
  const { result_type: type = 'success', text_result_for_llm: text } = inSnakeCase(payload.tool_result);
  const output = text ?? payload.tool_response;
  if (type === 'success' && !FAILED_COMMAND.test(asString(text) ?? '')) return toolResult(id, output);
  return toolError(id, output, type === 'denied' || type === 'rejected');
}
