// OpenCode's messages and their parts, which the plugin, an export and the database all give in one shape.
import { asCount, asObject, asString, type JsonObject } from '../../../json.ts';
import { type Draft, message, modelOutput, prompt, system } from '../../drafts.ts';
import { timeOf } from './time.ts';
import { fromToolPart } from './tools.ts';

/** Parts that the host made up, such as the text of an attached file, are no part of the prompt. */
export function fromUser(info: JsonObject, parts: JsonObject[]): Draft[] {
  const identity = { id: String(info.id) };
  const at = timeOf(info, 'created');
  const typed = parts.flatMap((part) => (part.synthetic ? [] : (textOf(part) ?? [])));
  if (typed.length > 0) return [{ ...prompt(identity, typed.join('\n')), at }];
  const madeUp = parts.flatMap((part) => textOf(part) ?? []);
  return madeUp.length > 0 ? [{ ...message(identity, madeUp.join('\n'), 'system'), at }] : [];
}

function textOf(part: JsonObject): string | undefined {
  if (part.type === 'file') return `[attached: ${asString(part.filename) ?? asString(part.mime)}]`;
  return asString(part.type === 'subtask' ? part.prompt : part.text);
}

/** A part is rewritten as it streams, so only a finished one is recorded. */
export function fromPart(part: JsonObject, model: string | undefined): Draft[] {
  if (part.type === 'tool') return fromToolPart(part, model);
  const text = asString(part.text);
  if (!text || timeOf(part, 'end') === undefined) return [];
  const said = part.type === 'reasoning' ? { thinking: text } : { text };
  return [{ ...modelOutput(String(part.id), { model, ...said }), at: timeOf(part, 'start') }];
}

/** A response's tokens, and how it ended. The host repeats them, and they are final once it is completed. */
export function fromResponse(info: JsonObject, isSubagent: boolean): Draft[] {
  const at = timeOf(info, 'completed');
  if (info.role !== 'assistant' || at === undefined) return [];
  const id = String(info.id);
  const usage = asObject(info.tokens);
  const error = asObject(info.error);
  const tokens = {
    input: asCount(usage.input),
    // The host counts reasoning apart, but providers bill it as output.
    output: asCount(usage.output) + asCount(usage.reasoning),
    cacheRead: asCount(asObject(usage.cache).read),
    cacheWrite: asCount(asObject(usage.cache).write),
  };
  const drafts: Draft[] = [];
  if (info.summary === true) drafts.push({ ...system('pre_compact', { id }), at: timeOf(info, 'created') });
  if (Object.values(tokens).some(Boolean))
    drafts.push(modelOutput(id, { model: asString(info.modelID), tokens }));
  if (error.name)
    drafts.push(system('error', { id }, { message: asObject(error.data).message ?? error.name }));
  const goesOn =
    info.summary === true || [undefined, 'tool-calls', 'unknown'].includes(asString(info.finish));
  if (error.name || !goesOn) {
    drafts.push({ ...system('turn_end', { id }), ...(isSubagent && { type: 'subagent_stop' }) });
  }
  return drafts.map((draft) => ({ at, ...draft }));
}
