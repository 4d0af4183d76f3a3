// Cline's hook payloads. The extension's are in its proto/cline/hooks.proto; the CLI's add to those, under other names.
import { asObject, asString, type JsonObject } from '../../../json.ts';
import {
  type Draft,
  modelOutput,
  type Occurrence,
  START,
  started,
  system,
  toolCall,
  UNNAMED,
} from '../../drafts.ts';
import { callLike, firstRoot } from '../calls.ts';
import type { Hooks } from '../host.ts';
import { messagesFile, userText } from './messages.ts';
import { outcomeOf, toolUse } from './tools.ts';

export const hooks: Hooks = {
  read(payload) {
    const ofCli = asString(asObject(payload.sessionContext).rootSessionId);
    const session = ofCli ?? asString(payload.taskId);
    const event = asString(payload.hookName);
    if (!session || !event) return undefined;
    return {
      host: 'cline',
      version: asString(payload.clineVersion) || undefined,
      session,
      cwd: firstRoot(payload.workspaceRoots),
      agent: payload.parent_agent_id ? asString(payload.agent_id) : undefined,
      drafts: draftsOf(event, payload),
      transcript: ofCli && messagesFile(ofCli),
      awaitsVerdict: payload.preToolUse !== undefined,
      awaitsBriefing: ['TaskStart', 'TaskResume', 'agent_start', 'agent_resume'].includes(event),
      endsTurn: event === 'agent_end' || event === 'agent_abort',
    };
  },
  deny: (reason) => ({ stdout: JSON.stringify({ cancel: true, errorMessage: reason }) }),
  brief: (text) => ({ stdout: JSON.stringify({ cancel: false, contextModification: text }) }),
  allow: { stdout: '{"cancel":false}' },
};

function draftsOf(event: string, payload: JsonObject): Draft[] {
  const model = asString(asObject(payload.model).slug);
  const isSubagent = Boolean(payload.parent_agent_id);
  const end = (reason: string): Draft =>
    system(isSubagent ? 'subagent_stop' : 'session_end', UNNAMED, { reason });
  switch (event) {
    case 'TaskStart':
    case 'agent_start':
      return [START];
    case 'TaskResume':
    case 'agent_resume':
      return [started('resume')];
    case 'UserPromptSubmit':
    case 'prompt_submit':
      return userText(
        asString(asObject(payload.userPromptSubmit).prompt) ?? '',
        isSubagent ? 'agent' : 'user',
      );
    case 'PreToolUse':
    case 'tool_call':
      return ofCall(asObject(payload.preToolUse), asObject(payload.tool_call), 'next', model);
    case 'PostToolUse':
    case 'tool_result':
      return ofCall(asObject(payload.postToolUse), asObject(payload.tool_result), 'latest', model);
    case 'TaskComplete':
    case 'agent_end': {
      const text = asString(asObject(asObject(payload.taskComplete).taskMetadata).result);
      const answer = modelOutput({ ...UNNAMED, id: 'response' }, { model, text });
      return [...(text ? [answer] : []), end('completed')];
    }
    case 'TaskCancel':
    case 'agent_abort':
      return [end('cancelled')];
    default:
      return [];
  }
}

/** `whole` is the CLI's own record of the call, in which values are not flattened to strings. */
function ofCall(
  flat: JsonObject,
  whole: JsonObject,
  occurrence: Occurrence,
  model: string | undefined,
): Draft[] {
  const tool = asString(flat.toolName) ?? 'unknown';
  const id = asString(whole.id) ?? callLike([tool, flat.parameters], occurrence);
  const call = toolCall(id, toolUse(tool, whole.input ?? flat.parameters), model);
  if (occurrence === 'next') return [call];
  // The extension prints a structured result as these words, and its protocol leaves out a false `success`.
  const output = whole.output ?? (asString(flat.result)?.startsWith('[object Object]') ? null : flat.result);
  return [call, outcomeOf(id, output, flat.success !== true)];
}
