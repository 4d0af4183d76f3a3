// Windsurf's hook payloads, as docs.windsurf.com/windsurf/cascade/hooks gives them.
import { asObject, asObjects, asString, type JsonObject } from '../../../json.ts';
import {
  type Draft,
  modelOutput,
  prompt,
  system,
  type ToolUse,
  toolCall,
  toolResult,
  UNNAMED,
} from '../../drafts.ts';
import { callLike, editing, replacement, touching, unnamedSession, usualSubject } from '../calls.ts';
import type { Hooks } from '../host.ts';

export const hooks: Hooks = {
  read(payload) {
    const event = asString(payload.agent_action_name);
    if (!event) return undefined;
    // No payload names the workspace, but hooks are started in it.
    const cwd = process.cwd();
    return {
      host: 'windsurf',
      session: asString(payload.trajectory_id) || unnamedSession('windsurf', cwd),
      cwd,
      at: asString(payload.timestamp),
      drafts: draftsOf(event, asObject(payload.tool_info), asString(payload.model_name)),
      awaitsVerdict: event.startsWith('pre_'),
    };
  },
  deny: (reason) => ({ stderr: reason, exitCode: 2 }),
};

function draftsOf(event: string, info: JsonObject, model: string | undefined): Draft[] {
  if (event === 'pre_user_prompt') return [prompt(UNNAMED, asString(info.user_prompt) ?? '')];
  if (event === 'post_cascade_response') {
    const answer = modelOutput({ ...UNNAMED, id: 'response' }, { model, text: asString(info.response) });
    return [answer, system('turn_end', UNNAMED)];
  }
  const use = toolUse(event.replace(/^(pre|post)_/, ''), info);
  if (!use) return [];
  const occurrence = event.startsWith('pre_') ? 'next' : 'latest';
  const id = callLike([use.tool, use.input, use.edits], occurrence);
  const call = toolCall(id, use, model);
  return occurrence === 'next' ? [call] : [call, toolResult(id, info.mcp_result ?? null)];
}

function toolUse(action: string, info: JsonObject): ToolUse | undefined {
  const path = asString(info.file_path) ?? '';
  switch (action) {
    case 'read_code':
      return { tool: action, input: { file_path: path }, subject: { filePath: path } };
    case 'write_code': {
      const edits = asObjects(info.edits).map((edit) => replacement(path, edit.old_string, edit.new_string));
      return editing(action, { file_path: path }, edits.length > 0 ? edits : [touching(path)]);
    }
    case 'run_command': {
      const command = asString(info.command_line);
      const cwd = asString(info.cwd);
      return { tool: action, input: { command, cwd }, subject: { command, workdir: cwd } };
    }
    case 'mcp_tool_use': {
      const input = asObject(info.mcp_tool_arguments);
      const subject = usualSubject(input, asString(input.path));
      return { tool: `mcp__${info.mcp_server_name}__${info.mcp_tool_name}`, input, subject };
    }
    default:
      return undefined;
  }
}
