// Codex's tools, under the model's names for them, alike for hook and transcript.
import { isAbsolute, join } from 'node:path';
import { asObject, asString, isObject, type Json } from '../../../json.ts';
import type { Edit, ToolUse } from '../../drafts.ts';
import { textOf, usualSubject } from '../calls.ts';
import { editsOfPatch } from '../patch.ts';

export const SHELLS = ['exec_command', 'shell', 'shell_command'];

/** Codex applies a patch itself when it is all that a script does, but for a `cd`. */
const PATCH_OPENING =
  /^\s*(?:cd +(?:'([^']*)'|"([^"]*)"|([^\s'"&]+)) *&&\s*)?apply_?patch *<<-? *['"]?(\w+)['"]? *\r?\n/;

export function toolUse(name: string, given: Json | undefined): ToolUse {
  // Hooks rename the shell, and join a namespace to some names.
  const tool = name === 'Bash' ? 'exec_command' : name.replace(/^multi_agent_v\d+/, '');
  const { cmd, ...input } = asObject(given);
  if (tool === 'apply_patch') return patching(tool, asString(input.command ?? input.input ?? given) ?? '');
  if (SHELLS.includes(tool)) return shell(tool, { ...input, command: scriptOf(cmd ?? input.command) });
  return { tool, input: given, subject: usualSubject(input, asString(input.path ?? input.file_path)) };
}

function shell(tool: string, input: { command: string; workdir?: Json }): ToolUse {
  const { command } = input;
  const [opening = '', single, double, bare, delimiter] = PATCH_OPENING.exec(command) ?? [];
  const lines = opening ? command.slice(opening.length).trimEnd().split(/\r?\n/) : [];
  if (delimiter && lines.indexOf(delimiter) === lines.length - 1) {
    const folders = [asString(input.workdir), single ?? double ?? bare];
    const edits = editsOfPatch(lines.join('\n')).map((edit) => ({
      ...edit,
      path: within(folders, edit.path),
    }));
    const subject = { command, writes: paths(edits) };
    if (edits.length > 0) return { tool, input: { ...input, command: opening.trim() }, edits, subject };
  }
  // In a longer script a patch can fail while the script succeeds, so only the guard hears of it.
  const writes = /\bapply_?patch\b/.test(command) ? paths(editsOfPatch(command)) : undefined;
  return { tool, input, subject: { command, writes } };
}

function patching(tool: string, patch: string): ToolUse {
  const edits = editsOfPatch(patch);
  return { tool, input: edits.length > 0 ? {} : { patch }, edits, subject: { writes: paths(edits) } };
}

const paths = (edits: Edit[]): string[] => [...new Set(edits.map(({ path }) => path))];

function within(folders: (string | undefined)[], path: string): string {
  return folders.reduceRight<string>(
    (inner, folder) => (isAbsolute(inner) ? inner : join(folder ?? '', inner)),
    path,
  );
}

/** A command may be a program and its arguments, which are usually a shell's. */
function scriptOf(command: Json | undefined): string {
  if (!Array.isArray(command)) return asString(command) ?? '';
  const words = command.map((word) => asString(word) ?? '');
  if (/^apply_?patch$/.test(words[0] ?? '')) return `apply_patch <<'EOF'\n${words[1]}\nEOF`;
  return words.length === 3 && /^-l?c$/.test(words[1] ?? '') ? (words[2] as string) : words.join(' ');
}

/** What a tool answered: text, a list of parts, or an MCP result. */
export function outputOf(response: Json | undefined): Json {
  if (!isObject(response)) return textOf(response);
  return 'content' in response ? textOf(response.content) || (response.structuredContent ?? '') : response;
}
