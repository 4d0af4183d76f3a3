// Chat messages of any vocabulary as a flat list of parts, so that one thing has one form wherever it is repeated.
import { asObject, asObjects, asString, isObject, type Json, type JsonObject } from '../../json.ts';
import { unwrapJson } from './values.ts';

/** Beside its role, it has one of: text, thinking, a tool request, a tool's output, or content of another kind. */
export interface Part {
  role: string;
  text?: string;
  thinking?: string;
  call?: string;
  tool?: string;
  input?: Json;
  output?: Json;
  content?: Json;
}

/** What a message is read by, or its span repeats. Any other member, such as a refusal, is kept as content. */
const MEMBERS = 'role parts contents content tool_calls function_call finish_reason index'.split(' ');

/** Takes a list of messages, one message, or bare content, which is then in `role`. */
export function partsOf(given: Json | undefined, role: string): Part[] {
  const value = unwrapJson(given);
  if (value === undefined || value === null) return [];
  const items = Array.isArray(value) ? value : [value];
  if (items.every(isMessage)) return items.flatMap((message) => messageParts(message, role));
  return contentParts(items.every((item) => asString(asObject(item).type)) ? items : given, role);
}

function isMessage(value: Json): value is JsonObject {
  return isObject(value) && (typeof value.role === 'string' || isObject(value.message));
}

/** GenAI, OpenAI's own shape, the AI SDK's and OpenInference's differ only in the names of their members. */
export function messageParts(given: JsonObject, otherwise: string): Part[] {
  const message = isObject(given.message) ? given.message : given;
  const role = asString(message.role) ?? otherwise;
  const content = message.parts ?? message.contents ?? message.content;
  // Anthropic's results come in the user's role, which OpenInference keeps.
  const isResult = role === 'tool' || (role === 'user' && message.tool_call_id);
  const isBareResult = isResult && !asObjects(content).some(isToolResult);
  if (isBareResult) return [resultPart(asString(message.tool_call_id ?? message.id), content)];
  const requests = asObjects(
    unwrapJson(message.tool_calls ?? (message.function_call && [message.function_call])),
  );
  const others = Object.entries(message).filter(([name, value]) => value !== null && !MEMBERS.includes(name));
  return [
    // OpenInference also marks each request's place in the content.
    ...contentParts(content, role).filter(({ tool }) => tool !== '' || requests.length === 0),
    ...requests.map(requestPart),
    ...(others.length > 0 ? [{ role, content: Object.fromEntries(others) }] : []),
  ];
}

/** The texts of one message become one part, as do the prompts that they make. */
export function contentParts(content: Json | undefined, role: string): Part[] {
  if (content === undefined || content === null || content === '') return [];
  const parts = (Array.isArray(content) ? content : [content]).map((item) => partOf(item, role));
  const texts = parts.flatMap(({ text }) => text ?? []);
  const others = parts.filter(({ text }) => text === undefined);
  return texts.length > 0 ? [{ role, text: texts.join('\n') }, ...others] : others;
}

function partOf(item: Json, role: string): Part {
  if (typeof item === 'string') return { role, text: item };
  const part = asObject(asObject(item).message_content ?? item);
  const type = asString(part.type) ?? '';
  const text = asString(part.content ?? part.text ?? part.thinking);
  if (text !== undefined && /^((in|out)put_)?text$/.test(type)) return { role, text };
  if (text !== undefined && /^(reasoning|thinking)$/.test(type)) return { role, thinking: text };
  if (/^tool[-_](call|use)$/.test(type)) return requestPart(part);
  if (!isToolResult(part)) return { role, content: item };
  const output = part.response ?? part.result ?? part.output ?? part.content;
  return resultPart(asString(part.id ?? part.toolCallId ?? part.tool_use_id), output);
}

function isToolResult({ type }: JsonObject): boolean {
  return type === 'tool_call_response' || type === 'tool-result' || type === 'tool_result';
}

export function requestPart(given: JsonObject): Part {
  const request = asObject(given.tool_call ?? given);
  const called = asObject(request.function ?? request);
  return {
    role: 'assistant',
    call: asString(request.id ?? request.toolCallId),
    tool: asString(called.name ?? called.toolName) ?? '',
    input: unwrapJson(called.arguments ?? called.input ?? called.args),
  };
}

function resultPart(call: string | undefined, given: Json | undefined): Part {
  // The AI SDK wraps a result in its type when it hands it to the model.
  const { type, value } = asObject(given);
  const isWrapped = value !== undefined && /^(error-)?(json|text)$/.test(asString(type) ?? '');
  return { role: 'tool', call, output: unwrapJson(isWrapped ? value : given) ?? null };
}

/** A tool's own span, as a later history repeats it. */
export function toolParts(
  { name, call, input, output }: { name: string; call?: string; input?: Json; output?: Json },
  failure: string | undefined,
): [request: Part, result: Part] {
  return [{ role: 'assistant', call, tool: name, input }, resultPart(call, output ?? failure)];
}
