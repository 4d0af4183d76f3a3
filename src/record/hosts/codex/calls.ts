// Tool calls in a Codex transcript. A call and what the model was told are `response_item`s; how it really ended
// is an `item_completed`, which comes later for a command that ran on in the background.
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../json.ts';
import { type Draft, type Edit, type ToolUse, toolCall, toolError, toolResult } from '../../drafts.ts';
import { textOf } from '../calls.ts';
import { deletion, editsOfUpdate } from '../patch.ts';
import { outputOf, SHELLS, toolUse } from './tools.ts';

export interface Calls {
  model?: string;
  /** Those with no outcome yet. */
  open: [id: string, tool: string][];
}

/** An interrupted call stays open for ever, so the oldest are dropped. */
const MAX_OPEN = 500;
const STOPPED =
  /^((Command|Tool call) blocked by PreToolUse hook|(Wall time: .*\n)?(command )?aborted by user|.{0,80}rejected by user)/;
/** Codex marks no other tool's failure, but words them alike. */
const FAILED = /^(unsupported|unable to|failed to|invalid|\w+ failed)\b/i;

export function readCall(item: JsonObject, state: Calls): Draft[] {
  const id = asString(item.call_id);
  if (!id) return [];
  const name = asString(item.name) ?? String(item.type).replace(/_call$/, '');
  const namespace = asString(item.namespace);
  const tool = namespace?.startsWith('mcp__') ? `${namespace.replace(/__$/, '')}__${name}` : name;
  const given = item.arguments ?? item.input;
  const input = item.type === 'function_call' ? (parseObject(asString(given) ?? '') ?? given) : given;
  if (state.open.push([id, tool]) > MAX_OPEN) state.open.shift();
  return [toolCall(id, toolUse(tool, input), state.model)];
}

export function readOutput(item: JsonObject, state: Calls): Draft[] {
  const [id, tool] = state.open.find(([open]) => open === item.call_id) ?? [];
  if (id === undefined || tool === undefined) return [];
  const found = item.tools && asObjects(item.tools).map(({ name }) => name);
  const outcome = found ? toolResult(id, found) : outcomeOf(id, tool, textOf(item.output));
  if (outcome) close(id, state);
  return outcome ? [outcome] : [];
}

function outcomeOf(id: string, tool: string, text: string): Draft | undefined {
  if (STOPPED.test(text)) return toolError(id, text, true);
  if (!SHELLS.includes(tool) && tool !== 'apply_patch')
    return (FAILED.test(text) ? toolError : toolResult)(id, text);
  // A header stands before the output, which could say anything. A patch through the shell has two.
  const [header = ''] = text.replace(/^Wall time: .*\nOutput:\n/, '').split(/^Output:$/m, 1);
  if (/^Process running with session ID/m.test(header)) return undefined;
  const older = text.startsWith('{') ? parseObject(text) : undefined;
  const hasSucceeded = older
    ? asObject(older.metadata).exit_code === 0
    : /^(Process exited with code|Exit code:) 0$/m.test(header);
  return (hasSucceeded ? toolResult : toolError)(id, older?.output ?? text);
}

/** A call that the model's own script made has no `response_item`, so it is rebuilt from its end. */
export function readCompleted(item: JsonObject, state: Calls): Draft[] {
  const id = asString(item.id);
  const ended = endOf(item);
  if (!id || !ended) return [];
  const isFailed = item.status !== 'completed' || asObject(item.result).isError === true;
  const outcome = isFailed
    ? toolError(id, ended.output, item.status === 'declined')
    : toolResult(id, ended.output);
  return close(id, state) ? [outcome] : [toolCall(id, ended.use, state.model), outcome];
}

function endOf(item: JsonObject): { use: ToolUse; output: unknown } | undefined {
  switch (item.type) {
    case 'CommandExecution': {
      const text = textOf(item.aggregated_output);
      const output =
        typeof item.exit_code === 'number' && item.exit_code !== 0
          ? `Exit code ${item.exit_code}\n${text}`
          : text;
      return { use: toolUse('exec_command', { command: item.command ?? '' }), output };
    }
    case 'FileChange': {
      const edits = Object.entries(asObject(item.changes)).flatMap(([path, change]) =>
        editsOf(path, asObject(change)),
      );
      return {
        use: { tool: 'apply_patch', input: {}, edits },
        output: textOf(item.stdout) + textOf(item.stderr),
      };
    }
    case 'McpToolCall':
      return {
        use: toolUse(`mcp__${asString(item.server)}__${asString(item.tool)}`, item.arguments),
        output: outputOf(item.error ?? item.result),
      };
    default:
      return undefined;
  }
}

function editsOf(path: string, change: JsonObject): Edit[] {
  if (change.type === 'delete') return [deletion(path)];
  if (change.type === 'add') return [{ path, old: null, new: textOf(change.content) }];
  return editsOfUpdate(path, textOf(change.unified_diff).split('\n'), asString(change.move_path));
}

/** False if it was not open. */
function close(id: string, state: Calls): boolean {
  const index = state.open.findIndex(([open]) => open === id);
  if (index >= 0) state.open.splice(index, 1);
  return index >= 0;
}
