// Claude Code's tools: which of them change files, and what in their results is worth keeping.
import { asObject, asObjects, asString, isObject, type Json, type JsonObject } from '../../../json.ts';
import type { Edit, ToolUse } from '../../drafts.ts';
import { replacement, usualSubject } from '../calls.ts';

export function toolUse(tool: string, given: Json | undefined): ToolUse {
  const input = asObject(given);
  const path = asString(input.file_path ?? input.notebook_path);
  const changes = path === undefined ? undefined : changesIn(tool, path, input);
  if (changes) return { tool, ...changes, subject: { writes: [path as string] } };

  return { tool, input: given, subject: usualSubject(input, path ?? asString(input.path)) };
}

function changesIn(
  tool: string,
  path: string,
  input: JsonObject,
): { input: JsonObject; edits: Edit[] } | undefined {
  const editOf = (edit: JsonObject): Edit => replacement(path, edit.old_string, edit.new_string);
  switch (tool) {
    case 'Write':
      return { input: without(input, ['content']), edits: [replacement(path, null, input.content)] };
    case 'Edit':
      return { input: without(input, ['old_string', 'new_string']), edits: [editOf(input)] };
    case 'MultiEdit':
      return { input: without(input, ['edits']), edits: asObjects(input.edits).map(editOf) };
    case 'NotebookEdit':
      return {
        input: without(input, ['new_source']),
        edits: [{ path, old: '', new: asString(input.new_source) ?? '' }],
      };
    default:
      return undefined;
  }
}

/** An edit's result repeats its input and the whole file; its `structuredPatch` holds the lines around it. */
export function outputOf(response: Json | undefined): Json | undefined {
  if (Array.isArray(response)) return response.map((block) => outputOf(block) ?? null);
  if (!isObject(response)) return response;
  if (response.type === 'image' || response.type === 'pdf' || response.type === 'document') {
    return `[${response.type} not recorded]`;
  }
  if ('structuredPatch' in response) {
    return without(response, [
      'content',
      'oldString',
      'newString',
      'originalFile',
      'edits',
      'originalFileContents',
    ]);
  }
  return 'updated_file' in response
    ? without(response, ['original_file', 'updated_file', 'new_source'])
    : response;
}

function without(object: JsonObject, names: string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
}
