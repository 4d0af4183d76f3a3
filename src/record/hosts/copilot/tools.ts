// Copilot's tools go by their own names, by Claude Code's or by VS Code's, so an edit is known by its input.
import { asObject, asObjects, asString, type Json, type JsonObject } from '../../../json.ts';
import type { Edit, ToolUse } from '../../drafts.ts';
import { editing, replacement, usualSubject } from '../calls.ts';
import { editsOfPatch } from '../patch.ts';

const EDITORS =
  /^(create|write|edit|str_replace_editor|apply_patch|create_file|(multi_)?replace_string_in_file)$/i;

export function toolUse(tool: string, given: Json | undefined): ToolUse {
  const input = asObject(given);
  const filePath = pathOf(input);
  if (EDITORS.test(tool)) {
    const patch = asString(given) ?? asString(input.input ?? input.patch) ?? '';
    const edits = [...editsOfPatch(patch), ...[input, ...asObjects(input.replacements)].flatMap(editsIn)];
    if (edits.length > 0) return editing(tool, { path: filePath }, edits);
    return { tool, input: given, subject: { filePath } };
  }
  return { tool, input: given, subject: usualSubject(input, filePath) };
}

const pathOf = (input: JsonObject): string | undefined =>
  asString(input.path ?? input.file_path ?? input.filePath);

function editsIn(input: JsonObject): Edit[] {
  const path = pathOf(input);
  const whole = input.file_text ?? input.content;
  const old = input.old_str ?? input.old_string ?? input.oldString;
  const text = input.new_str ?? input.new_string ?? input.newString;
  if (path === undefined || (whole ?? old ?? text) === undefined) return [];
  // New text that replaces nothing is an insertion.
  return [
    whole === undefined
      ? { ...replacement(path, old, text), old: asString(old) ?? '' }
      : replacement(path, null, whole),
  ];
}
