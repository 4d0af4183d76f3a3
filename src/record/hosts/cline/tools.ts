// Cline's tools, both those of its SDK and those of the extension's earlier versions.
import {
  asObject,
  asObjects,
  asString,
  isObject,
  type Json,
  type JsonObject,
  parseObject,
  stringsIn,
} from '../../../json.ts';
import { type CallId, type Draft, type Edit, type ToolUse, toolError, toolResult } from '../../drafts.ts';
import { editing, replacement, touching, usualSubject } from '../calls.ts';
import { editsOfPatch } from '../patch.ts';
import { blocksIn } from '../search-replace.ts';

export function toolUse(tool: string, given: Json | undefined): ToolUse {
  const input = asObject(given);
  const path = asString(input.path ?? input.absolutePath);
  const edits =
    editsOf(tool, input, path) ?? (tool === 'apply_patch' ? editsOfPatch(stringsIn(given)[0] ?? '') : []);
  if (edits.length > 0) return editing(tool, { path }, edits);

  const list = (...values: (Json | undefined)[]): Json[] =>
    [unflattened(values.find(Boolean) ?? given)].flat();
  if (tool === 'run_commands') {
    const commands = list(
      input.commands,
      input.cmd,
      input.args ? { ...input, args: list(input.args) } : input.command,
    );
    // Each starts afresh, so one's `cd` must not move the next.
    const command =
      commands.length === 1
        ? scriptOf(commands[0])
        : commands.map((one) => `(\n${scriptOf(one)}\n)`).join('\n');
    return { tool, input: given, subject: { command } };
  }
  const files = tool === 'read_files' ? list(input.files, input.paths, input.file_paths) : [];
  return { tool, input: given, subject: usualSubject(input, path ?? stringsIn(files)) };
}

/** A tool that fails usually still returns, and says so in its output. */
export function outcomeOf(call: CallId, output: Json | undefined, isError: boolean): Draft {
  const hasFailed = isError || asObjects([output].flat()).some(({ success }) => success === false);
  return (hasFailed ? toolError : toolResult)(call, output);
}

function editsOf(tool: string, input: JsonObject, path: string | undefined): Edit[] | undefined {
  if (path === undefined) return undefined;
  switch (tool) {
    case 'write_to_file':
      return [replacement(path, null, input.content)];
    case 'replace_in_file': {
      const blocks = blocksIn((asString(input.diff) ?? '').split(/\r?\n/));
      return blocks.length > 0
        ? blocks.map((block) => replacement(path, block.old, block.new))
        : [touching(path)];
    }
    case 'editor': {
      // Flattening turns null into "null".
      const isGiven = (value: Json | undefined): boolean => (value ?? 'null') !== 'null';
      const edit = replacement(path, isGiven(input.old_text) ? input.old_text : null, input.new_text);
      return [isGiven(input.insert_line) ? { ...edit, old: '' } : edit];
    }
    default:
      return undefined;
  }
}

/** The extension turns each list and object into its JSON text. */
function unflattened(value: Json = null): Json {
  return (typeof value === 'string' && /^[[{]/.test(value) && parseObject(`{"is":${value}}`)?.is) || value;
}

/** A command is a script, or a program with its arguments. */
function scriptOf(command: Json | undefined): string {
  if (!isObject(command)) return asString(command) ?? '';
  const words = stringsIn(command.args).map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  return [asString(command.command), ...words].join(' ');
}
