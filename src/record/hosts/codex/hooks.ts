// Codex's hook payloads.
import { asObject, asString, type JsonObject } from '../../../json.ts';
import {
  type Draft,
  flagsOn,
  type Identity,
  prompt,
  started,
  system,
  toolCall,
  toolError,
  toolResult,
  UNNAMED,
} from '../../drafts.ts';
import { textOf } from '../calls.ts';
import { addContext, denyPreToolUse, type Hooks } from '../host.ts';
import { outputOf, toolUse } from './tools.ts';

export const hooks: Hooks = {
  read(payload) {
    const session = asString(payload.session_id);
    const event = asString(payload.hook_event_name);
    if (!session || !event) return undefined;
    const agent = asString(payload.agent_id);
    return {
      host: 'codex',
      session,
      cwd: asString(payload.cwd),
      agent,
      drafts: draftsOf(event, payload),
      // A subagent names its own transcript, which is found from its parent's.
      transcript: agent ? undefined : asString(payload.transcript_path),
      awaitsVerdict: event === 'PreToolUse',
      awaitsBriefing: event === 'SessionStart' || event === 'SubagentStart',
      endsTurn: ['Stop', 'Interrupt', 'SessionEnd'].includes(event),
    };
  },
  deny: denyPreToolUse,
  brief: addContext,
};

function draftsOf(event: string, payload: JsonObject): Draft[] {
  const id = asString(payload.turn_id);
  const turn: Identity = id ? { id } : UNNAMED;
  switch (event) {
    case 'SessionStart':
      return [started(payload.source)];
    case 'UserPromptSubmit': {
      const text = asString(payload.prompt) ?? '';
      return [prompt({ ...turn, like: text.trim() }, text, payload.agent_id ? 'agent' : 'user')];
    }
    case 'PreToolUse':
      return [callOf(payload)];
    // This repeats the call, in case its own hook was missed.
    case 'PostToolUse':
      return [callOf(payload), outcomeOf(payload)];
    case 'SubagentStop':
      return [system('subagent_stop', turn)];
    case 'PreCompact':
      return [system('pre_compact', turn, { trigger: payload.trigger })];
    case 'Stop':
    case 'Interrupt':
      return [system('turn_end', turn)];
    case 'SessionEnd':
      return [system('session_end', turn, { reason: payload.reason })];
    default:
      return [];
  }
}

/** A patch that is sent through the shell fires hooks of its own, but is one call in the transcript. */
function idOf(payload: JsonObject): string {
  const shell = payload.tool_name === 'apply_patch' ? payload.parent_tool_use_id : undefined;
  return asString(shell ?? payload.tool_use_id) ?? '';
}

function callOf(payload: JsonObject): Draft {
  const use = toolUse(asString(payload.tool_name) ?? 'unknown', payload.tool_input);
  return toolCall(idOf(payload), use, asString(payload.model));
}

function outcomeOf(payload: JsonObject): Draft {
  const call = idOf(payload);
  const response = payload.tool_response;
  if (payload.tool_name !== 'Bash') {
    const hasFailed = asObject(response).isError === true || /^Exit code: (?!0\n)/.test(textOf(response));
    return (hasFailed ? toolError : toolResult)(call, outputOf(response));
  }
  // Only the transcript has the exit code, so the outcome waits for it, unless the session keeps none.
  if (payload.transcript_path) return flagsOn(call, textOf(response));
  return toolResult(call, { stdout: textOf(response), exitCode: 'unknown' });
}
