// Claude Code's hook payloads.
import { asString, type JsonObject } from '../../../json.ts';
import {
  type CallId,
  type Draft,
  type Occurrence,
  started,
  system,
  toolCall,
  toolError,
  toolResult,
  UNNAMED,
} from '../../drafts.ts';
import { callLike } from '../calls.ts';
import { addContext, denyPreToolUse, type Hooks } from '../host.ts';
import { userText } from './prompts.ts';
import { outputOf, toolUse } from './tools.ts';

export const hooks: Hooks = {
  read(payload) {
    const session = asString(payload.session_id);
    const event = asString(payload.hook_event_name);
    if (!session || !event) return undefined;
    return {
      host: 'claude-code',
      session,
      cwd: asString(payload.cwd) || undefined,
      agent: asString(payload.agent_id),
      drafts: draftsOf(event, payload),
      transcript: asString(payload.transcript_path),
      awaitsVerdict: event === 'PreToolUse',
      awaitsBriefing: event === 'SessionStart' || event === 'SubagentStart',
      endsTurn: event === 'Stop' || event === 'SessionEnd',
    };
  },

  otherCaller(payload) {
    if (payload.cursor_version !== undefined || payload.conversation_id !== undefined) return 'cursor';
    // Copilot copies Claude Code's payloads, but dates them, and keeps no transcript in Claude Code's folder.
    const isOwn = /[\\/]projects[\\/][^\\/]+[\\/][^\\/]+$/.test(asString(payload.transcript_path) ?? '');
    return payload.timestamp === undefined || isOwn ? undefined : 'copilot';
  },

  deny: denyPreToolUse,
  brief: addContext,
};

function draftsOf(event: string, payload: JsonObject): Draft[] {
  const promptId = asString(payload.prompt_id);
  const turn = promptId ? { id: promptId } : UNNAMED;
  switch (event) {
    case 'SessionStart':
      return [started(payload.source)];
    case 'UserPromptSubmit':
      // The same prompt again within a turn looks like a retry here. The transcript, which counts, adds it.
      return [userText(turn, asString(payload.prompt) ?? '')];
    case 'PreToolUse':
      return [callOf(payload, 'next')];
    // These repeat the call, in case its own hook was missed.
    case 'PostToolUse':
      return [
        callOf(payload, 'latest'),
        toolResult(idOf(payload, 'latest'), outputOf(payload.tool_response)),
      ];
    case 'PostToolUseFailure':
      return [
        callOf(payload, 'latest'),
        toolError(idOf(payload, 'latest'), payload.error, !!payload.is_interrupt),
      ];
    case 'SubagentStop':
      // Compaction ends a subagent of no type, which never started.
      return payload.agent_type === ''
        ? []
        : [system('subagent_stop', { id: `${payload.agent_id}:${turn.id}` })];
    case 'PreCompact':
      return [system('pre_compact', turn, { trigger: payload.trigger })];
    case 'Stop':
      return [system('turn_end', turn)];
    case 'SessionEnd':
      return [system('session_end', turn, { reason: payload.reason })];
    default:
      return [];
  }
}

function callOf(payload: JsonObject, occurrence: Occurrence): Draft {
  const use = toolUse(asString(payload.tool_name) ?? 'unknown', payload.tool_input);
  return toolCall(idOf(payload, occurrence), use, asString(payload.model));
}

function idOf(payload: JsonObject, occurrence: Occurrence): CallId {
  return asString(payload.tool_use_id) ?? callLike([payload.tool_name, payload.tool_input], occurrence);
}
