// OpenCode's tools: which of them change files, and which outcomes are failures.
import { asObject, asString, type Json, type JsonObject } from '../../../json.ts';
import { type Draft, type ToolUse, toolCall, toolError, toolResult } from '../../drafts.ts';
import { editing, replacement, usualSubject } from '../calls.ts';
import { editsOfPatch, hunksOf } from '../patch.ts';
import { timeOf } from './time.ts';

/** The host keeps only an error's text, so a denial by us, the user or another plugin is known by its words. */
const DENIAL = /^(Shadow's guard|The user (rejected|dismissed|has specified a rule)|blocked|denied)\b/i;

/** Some providers number their calls, as in `call_0` or `functions.bash:3`, and use the numbers again. */
export function callId({ callID, messageID }: JsonObject): string {
  const id = String(callID);
  return messageID && /(^|:|^call_)\d+$/.test(id) ? `${messageID}:${id}` : id;
}

/** The call comes with its outcome, since not every call passes the plugin first. */
export function fromToolPart(part: JsonObject, model: string | undefined): Draft[] {
  const state = asObject(part.state);
  if (state.status === 'pending') return [];
  const id = callId(part);
  const call = { ...toolCall(id, toolUse(part.tool, state.input), model), at: timeOf(state, 'start') };
  if (state.status === 'running') return [call];
  return [call, { ...outcomeOf(id, part.tool, state), at: timeOf(state, 'end') }];
}

function outcomeOf(id: string, tool: Json | undefined, state: JsonObject): Draft {
  const { exit, interrupted, diff, exists } = asObject(state.metadata);
  if (state.status === 'error') {
    return toolError(id, state.error, interrupted === true || DENIAL.test(String(state.error)));
  }
  const text = asString(state.output) ?? '';
  // The host turns a call of a tool that does not exist into a call of this one.
  if (tool === 'invalid') return toolError(id, text);
  if (tool === 'bash' && exit === null) return toolError(id, text, text.includes('User aborted the command'));
  if (tool === 'bash' && exit) return toolError(id, `Exit code ${exit}\n${text}`);
  if (tool === 'write' && typeof exists === 'boolean')
    return toolResult(id, { text, type: exists ? 'update' : 'create' });
  return toolResult(id, tool === 'edit' && diff ? { text, structuredPatch: hunksOf(String(diff)) } : text);
}

export function toolUse(name: Json | undefined, given: Json | undefined): ToolUse {
  const tool = asString(name) ?? 'unknown';
  const input = asObject(given);
  const changes = changesIn(tool, input);
  if (changes) return editing(tool, changes.input, changes.edits);
  const subject = usualSubject(input, asString(input.filePath ?? input.path));
  return { tool, input: given, subject: { ...subject, workdir: asString(input.workdir) } };
}

function changesIn(tool: string, input: JsonObject): Required<Pick<ToolUse, 'input' | 'edits'>> | undefined {
  const { content, oldString, newString, patchText, ...rest } = input;
  const patched = tool === 'apply_patch' ? editsOfPatch(asString(patchText) ?? '') : [];
  if (patched.length > 0) return { input: rest, edits: patched };
  const path = asString(input.filePath);
  if (path === undefined || (tool !== 'write' && tool !== 'edit')) return undefined;
  return { input: rest, edits: [replacement(path, oldString, newString ?? content)] };
}
