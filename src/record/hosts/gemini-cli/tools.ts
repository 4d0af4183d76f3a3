// Gemini CLI's tool calls, alike for hook and transcript. Hooks have no call ids, so content identifies a call.
import { asObject, asObjects, asString, type Json } from '../../../json.ts';
import {
  type CallId,
  type Draft,
  type Occurrence,
  type ToolUse,
  toolError,
  toolResult,
} from '../../drafts.ts';
import { callLike, editing, replacement } from '../calls.ts';
import { hunksOf } from '../patch.ts';

export function callId(tool: string, args: Json | undefined, occurrence: Occurrence, line?: string): CallId {
  return callLike([tool, args ?? {}], occurrence, line);
}

export function toolUse(tool: string, given: Json | undefined): ToolUse {
  const args = asObject(given);
  const [path, folder, command] = [args.file_path, args.dir_path, args.command].map(asString);
  if (path !== undefined && (tool === 'write_file' || tool === 'replace')) {
    const { content, old_string, new_string, ...input } = args;
    return editing(tool, input, [replacement(path, old_string, content ?? new_string)]);
  }
  const inPrompt = tool === 'web_fetch' ? /https?:\/\/\S+/.exec(asString(args.prompt) ?? '')?.[0] : undefined;
  const place = command === undefined ? { filePath: path ?? folder } : { filePath: path, workdir: folder };
  return { tool, input: given, subject: { command, ...place, url: asString(args.url) ?? inPrompt } };
}

export interface Ending {
  tool: string;
  /** What the model was told. */
  content: Json | undefined;
  /** What the user was shown. */
  display: Json | undefined;
  error?: string;
}

const STOPPED =
  /^(Tool execution (blocked|denied|for ".*" (denied|requires))|\[Operation Cancelled\]|Command was cancelled by user|Agent execution stopped by hook)/;
const FAILED =
  /^Command was automatically cancelled|\n(Exit Code|Signal): \S+(\n(Background PIDs|Process Group PGID): .*){0,2}$/;

/** A command that fails is no error to the host: only the lines after its output tell. */
export function outcomeOf(call: CallId, { tool, content, display, error }: Ending): Draft {
  if (error !== undefined) return toolError(call, error, STOPPED.test(error));
  const text = textOf(content)
    .replace(/^<untrusted_context[^>]*>\n/, '')
    .replace(/\n<\/untrusted_context>(\s*<hook_context>[^<]*<\/hook_context>)?$/, '');
  const { fileDiff, isNewFile } = asObject(display);
  // The patch of a new file would only repeat the call.
  if (isNewFile === true) return toolResult(call, { text, type: 'create' });
  if (typeof fileDiff === 'string')
    return toolResult(call, { text, type: 'update', structuredPatch: hunksOf(fileDiff) });
  if (tool !== 'run_shell_command') return toolResult(call, text);
  if (STOPPED.test(text)) return toolError(call, text, true);
  const printed = `Output: ${asString(display)}`;
  const rest = text.startsWith(printed) ? text.slice(printed.length) : text;
  return (FAILED.test(rest) ? toolError : toolResult)(call, text);
}

/** A text, a part or a list of parts, without its images. */
export function textOf(content: Json | undefined): string {
  return (
    asString(content) ??
    asObjects([content].flat())
      .map((part) => asString(part.text) ?? '')
      .join('')
  );
}
