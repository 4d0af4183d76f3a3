// What a record means, in the GenAI conventions old and new, MCP's, OpenInference's, OpenLLMetry's and the AI SDK's.
import { asObject, asObjects, asString, type Json, type JsonObject } from '../../json.ts';
import { Attributes } from './attributes.ts';
import { contentParts, messageParts, type Part, partsOf, requestPart } from './messages.ts';
import type { TelemetryRecord } from './records.ts';
import type { Usage } from './usage.ts';
import { unwrapJson } from './values.ts';

export interface Meaning {
  kind: 'model' | 'tool' | 'other';
  model?: string;
  usage?: Usage;
  /** Instructions and tool definitions first, then the history. */
  input: Part[];
  output: Part[];
  tool?: { name: string; call?: string; input?: Json; output?: Json; isMcp: boolean };
  failure?: string;
  /** All that was not understood. */
  attributes?: JsonObject;
  events: TelemetryRecord['events'];
  body?: Json;
}

const MODEL_OPERATIONS = ['chat', 'text_completion', 'generate_content', 'embeddings'];
const DETAILS_EVENT = 'gen_ai.client.inference.operation.details';
const MESSAGE_EVENT = /^gen_ai\.(?:(system|user|assistant|tool)\.message|choice)$/;

export function meaningOf(record: TelemetryRecord): Meaning {
  const attributes = new Attributes(record.attributes);
  const kind = kindOf(record);
  if (record.name === record.attributes['event.name']) attributes.take('event.name');
  const meaning: Meaning = {
    kind,
    model: attributes.text(
      'gen_ai.response.model',
      'ai.response.model',
      'llm.model_name',
      'embedding.model_name',
      'gen_ai.request.model',
      'ai.model.id',
    ),
    usage: usageIn(attributes),
    input: kind === 'tool' ? [] : [...setUpIn(attributes), ...inputIn(attributes, kind)],
    output: kind === 'tool' ? [] : outputIn(attributes, kind),
    tool: kind === 'tool' ? toolIn(attributes, record.name) : undefined,
    failure: failureOf(record),
    events: [],
    body: record.body,
  };
  // The older conventions give each message as an event, in a log or on the span.
  if (!record.span && addMessageEvent(meaning, record.name, record.body)) meaning.body = undefined;
  for (const event of record.events) {
    if (kind === 'tool' || !addSpanEvent(meaning, event.name, event.attributes)) meaning.events.push(event);
  }
  meaning.attributes = attributes.rest();
  return meaning;
}

function kindOf({ name, attributes, span }: TelemetryRecord): Meaning['kind'] {
  if (!span) return name === DETAILS_EVENT || MESSAGE_EVENT.test(name) ? 'model' : 'other';
  const openInference = asString(attributes['openinference.span.kind'])?.toUpperCase();
  const aiSdk = asString(attributes['ai.operationId']);
  const genAi = asString(attributes['gen_ai.operation.name']);
  const isTool =
    genAi === 'execute_tool' ||
    attributes['mcp.method.name'] === 'tools/call' ||
    attributes['traceloop.span.kind'] === 'tool';
  if (isTool || openInference === 'TOOL' || aiSdk === 'ai.toolCall') return 'tool';
  if (genAi) return MODEL_OPERATIONS.includes(genAi) ? 'model' : 'other';
  if (openInference) return openInference === 'LLM' || openInference === 'EMBEDDING' ? 'model' : 'other';
  if (aiSdk) return /\.do(Generate|Stream|Embed)$/.test(aiSdk) ? 'model' : 'other';
  // Before the conventions named operations, they knew only calls to a model.
  return attributes['gen_ai.request.model'] ? 'model' : 'other';
}

function usageIn(attributes: Attributes): Usage | undefined {
  const input = attributes.count(
    'gen_ai.usage.input_tokens',
    'gen_ai.usage.prompt_tokens',
    'llm.token_count.prompt',
    'ai.usage.inputTokens',
    'ai.usage.promptTokens',
    'ai.usage.tokens',
  );
  const output = attributes.count(
    'gen_ai.usage.output_tokens',
    'gen_ai.usage.completion_tokens',
    'llm.token_count.completion',
    'ai.usage.outputTokens',
    'ai.usage.completionTokens',
  );
  const read = attributes.count(
    'gen_ai.usage.cache_read.input_tokens',
    'gen_ai.usage.cache_read_input_tokens',
    'llm.token_count.prompt_details.cache_read',
    'ai.usage.inputTokenDetails.cacheReadTokens',
    'ai.usage.cachedInputTokens',
  );
  const written = attributes.count(
    'gen_ai.usage.cache_creation.input_tokens',
    'gen_ai.usage.cache_write.input_tokens',
    'gen_ai.usage.cache_creation_input_tokens',
    'llm.token_count.prompt_details.cache_write',
    'ai.usage.inputTokenDetails.cacheWriteTokens',
  );
  // The conventions count cached tokens in the input. A smaller input shows a sender that does not.
  const whole = input < read + written ? input + read + written : input;
  return whole + output > 0 ? [whole, output, read, written] : undefined;
}

function setUpIn(attributes: Attributes): Part[] {
  const tools = attributes.take('gen_ai.tool.definitions', 'ai.prompt.tools') ?? attributes.list('llm.tools');
  const settings = unwrapJson(attributes.take('llm.invocation_parameters'));
  return [
    ...partsOf(attributes.take('gen_ai.system_instructions'), 'system'),
    ...(settings ? [{ role: 'settings', content: settings }] : []),
    ...(tools ? [{ role: 'tools', content: tools }] : []),
  ];
}

function inputIn(attributes: Attributes, kind: Meaning['kind']): Part[] {
  const flattened = attributes.list('llm.input_messages') ?? attributes.list('gen_ai.prompt');
  if (flattened) {
    // OpenInference repeats the whole request here.
    attributes.take('input.value');
    return asObjects(flattened).flatMap((message) => messageParts(message, 'user'));
  }
  const messages = attributes.take('gen_ai.input.messages', 'ai.prompt.messages', 'gen_ai.prompt');
  if (messages !== undefined) return partsOf(messages, 'user');
  const asked = asObject(unwrapJson(attributes.all['ai.prompt']));
  const history = asked.messages ?? asked.prompt;
  if (history && attributes.take('ai.prompt')) {
    return [...partsOf(asked.system, 'system'), ...partsOf(history, 'user')];
  }
  return kind === 'model' ? partsOf(attributes.take('input.value'), 'user') : [];
}

function outputIn(attributes: Attributes, kind: Meaning['kind']): Part[] {
  const flattened = attributes.list('llm.output_messages') ?? attributes.list('gen_ai.completion');
  if (flattened) {
    attributes.take('output.value');
    return asObjects(flattened).flatMap((message) => messageParts(message, 'assistant'));
  }
  const messages = attributes.take(
    'gen_ai.output.messages',
    'gen_ai.completion',
    ...(kind === 'model' ? ['output.value'] : []),
  );
  const thinking = attributes.text('ai.response.reasoning');
  const requests = asObjects(unwrapJson(attributes.all['ai.response.toolCalls']));
  if (requests.length > 0) attributes.take('ai.response.toolCalls');
  return [
    ...partsOf(messages, 'assistant'),
    ...(thinking ? [{ role: 'assistant', thinking }] : []),
    ...contentParts(attributes.take('ai.response.text', 'ai.response.object'), 'assistant'),
    ...requests.map(requestPart),
  ];
}

function toolIn(attributes: Attributes, spanName: string): Meaning['tool'] {
  return {
    name:
      attributes.text('gen_ai.tool.name', 'tool.name', 'ai.toolCall.name', 'traceloop.entity.name') ??
      spanName.replace(/^(execute_tool|tools\/call) /, ''),
    call: attributes.text('gen_ai.tool.call.id', 'tool_call.id', 'tool.id', 'ai.toolCall.id'),
    input: unwrapJson(
      attributes.take(
        'gen_ai.tool.call.arguments',
        'ai.toolCall.args',
        'input.value',
        'traceloop.entity.input',
      ),
    ),
    output: unwrapJson(
      attributes.take(
        'gen_ai.tool.call.result',
        'ai.toolCall.result',
        'output.value',
        'traceloop.entity.output',
      ),
    ),
    isMcp: 'mcp.method.name' in attributes.all,
  };
}

function failureOf({ failure, attributes, events, body }: TelemetryRecord): string | undefined {
  const type = asString(attributes['error.type']);
  if (failure === undefined && !type) return undefined;
  const thrown = events.find(({ name }) => name === 'exception')?.attributes['exception.message'];
  return failure || asString(thrown) || asString(body) || type || 'It failed, and gave no cause.';
}

function addSpanEvent(meaning: Meaning, name: string, attributes: JsonObject): boolean {
  if (!name.startsWith('gen_ai.')) return false;
  if (addMessageEvent(meaning, name, attributes['gen_ai.event.content'] ?? attributes)) return true;
  const content = new Attributes(attributes);
  const [input, output] = [inputIn(content, 'other'), outputIn(content, 'other')];
  if (content.rest() || input.length + output.length === 0) return false;
  meaning.input = meaning.input.concat(input);
  meaning.output = meaning.output.concat(output);
  return true;
}

function addMessageEvent(meaning: Meaning, name: string, body: Json | undefined): boolean {
  const match = MESSAGE_EVENT.exec(name);
  if (!match) return false;
  const [, role] = match;
  const message = asObject(unwrapJson(body));
  const parts = messageParts(
    { ...message, message: unwrapJson(message.message) ?? null },
    role ?? 'assistant',
  );
  if (role) meaning.input = meaning.input.concat(parts);
  else meaning.output = meaning.output.concat(parts);
  return parts.length > 0;
}

/** Whether a log is one message of a call's history. */
export function isHistoryLog({ span, name }: TelemetryRecord): boolean {
  return !span && MESSAGE_EVENT.exec(name)?.[1] !== undefined;
}
