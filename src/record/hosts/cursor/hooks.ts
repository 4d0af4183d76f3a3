// Cursor's hook payloads, as cursor.com/docs/hooks gives them.
import { asObject, asObjects, asString, type Json, type JsonObject, parseObject } from '../../../json.ts';
import {
  type CallId,
  type Draft,
  type Identity,
  modelOutput,
  type Occurrence,
  prompt,
  START,
  system,
  type ToolUse,
  toolCall,
  toolError,
  toolResult,
} from '../../drafts.ts';
import {
  callLike,
  editing,
  firstRoot,
  replacement,
  touching,
  unnamedSession,
  usualSubject,
} from '../calls.ts';
import type { Hooks } from '../host.ts';
import { deletion } from '../patch.ts';

// No objection is silence: "allow" would be a permission that is not ours to give.
export const hooks: Hooks = {
  read(payload) {
    const event = asString(payload.hook_event_name);
    if (!event) return undefined;
    const cwd = firstRoot(payload.workspace_roots) ?? (asString(payload.cwd) || undefined);
    return {
      host: 'cursor',
      version: asString(payload.cursor_version),
      session: asString(payload.conversation_id ?? payload.session_id) || unnamedSession('cursor', cwd),
      cwd,
      drafts: draftsOf(event, payload),
      route: event === 'afterFileEdit' ? event : undefined,
      awaitsVerdict: event === 'preToolUse' || event === 'beforeShellExecution',
      awaitsBriefing: event === 'sessionStart',
    };
  },
  brief: (text) => ({ stdout: JSON.stringify({ additional_context: text }) }),
  // The model is shown one message or the other, depending on the event.
  deny: (reason) => ({
    stdout: JSON.stringify({ permission: 'deny', user_message: reason, agent_message: reason }),
  }),
};

function draftsOf(event: string, payload: JsonObject): Draft[] {
  const turn: Identity = { id: asString(payload.generation_id) ?? '', occurrence: 'next' };
  const model = asString(payload.model);
  const text = asString(payload.prompt ?? payload.text) ?? '';
  switch (event) {
    case 'sessionStart':
      return [START];
    case 'beforeSubmitPrompt':
      return [prompt({ ...turn, like: text }, text)];
    case 'afterAgentResponse':
      return [modelOutput({ id: `response:${turn.id}`, like: text }, { model, text })];
    case 'preToolUse':
      return [{ ...callOf(payload, 'next'), needsDenial: payload.tool_name === 'Write' }];
    // Attach leaves this one out, since preToolUse covers it. Older versions have no other.
    case 'beforeShellExecution':
      return [
        callOf({ ...payload, tool_name: 'Shell', tool_input: { command: payload.command ?? '' } }, 'next'),
      ];
    case 'afterFileEdit': {
      const path = asString(payload.file_path) ?? '';
      const edits = asObjects(payload.edits).map((edit) =>
        replacement(path, edit.old_string, edit.new_string),
      );
      return written(
        payload,
        editing('Write', { file_path: path }, edits.length > 0 ? edits : [touching(path)]),
      );
    }
    case 'postToolUse':
      return payload.tool_name === 'Write'
        ? written(payload, toolUse(payload))
        : [callOf(payload, 'latest'), outcomeOf(idOf(payload, 'latest'), payload.tool_output)];
    case 'postToolUseFailure': {
      const isDenied = payload.failure_type === 'permission_denied' || payload.is_interrupt === true;
      return [callOf(payload, 'latest'), toolError(idOf(payload, 'latest'), payload.error_message, isDenied)];
    }
    case 'subagentStop':
      return [system('subagent_stop', turn)];
    case 'preCompact':
      return [system('pre_compact', turn, { trigger: payload.trigger })];
    case 'stop':
      return [system('turn_end', turn)];
    case 'sessionEnd':
      return [system('session_end', turn, { reason: payload.reason })];
    default:
      return [];
  }
}

/**
 * Every edit is a Write, whose input does not say which lines are new. Only afterFileEdit does, and it has no call
 * id. So a Write is recorded once it is done, by afterFileEdit or else by postToolUse: the nth of each is the same.
 */
function written(payload: JsonObject, use: ToolUse): Draft[] {
  const write = [payload.generation_id, use.edits?.[0]?.path];
  return [
    toolCall(callLike(write, 'next'), use, asString(payload.model)),
    toolResult(callLike(write, 'latest'), null),
  ];
}

function callOf(payload: JsonObject, occurrence: Occurrence): Draft {
  return toolCall(idOf(payload, occurrence), toolUse(payload), asString(payload.model));
}

/** The Read and the Write that make up one edit may share an id. */
function idOf(
  { tool_use_id: id, tool_name: tool, tool_input: input }: JsonObject,
  occurrence: Occurrence,
): CallId {
  return id ? `${tool}:${id}` : callLike([tool, input], occurrence);
}

function toolUse({ tool_name: name, tool_input: given, cwd }: JsonObject): ToolUse {
  const tool = asString(name) ?? 'unknown';
  const input = asObject(given);
  const path = asString(input.file_path ?? input.path);
  if (path && tool === 'Write') return editing(tool, given, [touching(path)]);
  if (path && tool === 'Delete') return editing(tool, given, [deletion(path)]);
  const workdir = asString(input.working_directory || input.cwd || cwd) || undefined;
  return { tool, input: given, subject: { ...usualSubject(input, path), workdir } };
}

function outcomeOf(call: CallId, given: Json | undefined): Draft {
  const output = parseObject(asString(given) ?? '') ?? given;
  return (asObject(output).exitCode ? toolError : toolResult)(call, output);
}
