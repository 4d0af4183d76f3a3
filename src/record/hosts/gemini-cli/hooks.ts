// Gemini CLI's hook payloads.
import { asObject, asString, type JsonObject } from '../../../json.ts';
import { type Draft, type Identity, started, system, toolCall, UNNAMED } from '../../drafts.ts';
import { addContext, type Hooks } from '../host.ts';
import { userText } from './prompts.ts';
import { callId, outcomeOf, toolUse } from './tools.ts';

export const hooks: Hooks = {
  read(payload) {
    const session = asString(payload.session_id);
    const event = asString(payload.hook_event_name);
    if (!session || !event) return undefined;
    return {
      host: 'gemini-cli',
      session,
      cwd: asString(payload.cwd),
      at: asString(payload.timestamp),
      drafts: draftsOf(event, payload),
      // On resume, SessionStart names a file that the host then drops.
      transcript: event === 'SessionStart' ? undefined : asString(payload.transcript_path),
      awaitsVerdict: event === 'BeforeTool',
      // What SessionStart adds is joined to the prompt, and a resume then drops them both.
      awaitsBriefing: event === 'BeforeAgent' && 'unless given',
      endsTurn: event === 'AfterAgent' || event === 'SessionEnd',
    };
  },

  deny: (reason) => ({ stdout: JSON.stringify({ decision: 'deny', reason }) }),
  brief: addContext,
};

function draftsOf(event: string, payload: JsonObject): Draft[] {
  const at = asString(payload.timestamp);
  const moment: Identity = at ? { id: at } : UNNAMED;
  const tool = asString(payload.tool_name) ?? 'unknown';
  const args = payload.tool_input;
  switch (event) {
    case 'SessionStart':
      return [started(payload.source)];
    case 'BeforeAgent':
      return userText(asString(payload.prompt) ?? '');
    case 'BeforeTool':
      return [toolCall(callId(tool, args, 'next'), toolUse(tool, args))];
    // This repeats the call, in case its own hook was missed or the user changed it before it ran.
    case 'AfterTool': {
      const call = callId(tool, args, 'latest');
      const { llmContent: content, returnDisplay: display, error } = asObject(payload.tool_response);
      const cause = error ? (asString(asObject(error).message ?? error) ?? '') : undefined;
      return [toolCall(call, toolUse(tool, args)), outcomeOf(call, { tool, content, display, error: cause })];
    }
    case 'AfterAgent':
      return [system('turn_end', moment)];
    case 'SessionEnd':
      return [system('session_end', moment, { reason: payload.reason })];
    default:
      return [];
  }
}
