// Tells a person's prompt from the other text that Claude Code sends as the user, alike for hook and transcript.
import { type Draft, type Identity, message, prompt } from '../../drafts.ts';

const NOTICE =
  /^(<(task-notification|local-command-\w+|ide_\w+|bash-std\w+|system-reminder)>|\[Request interrupted by user)/;
/** A second slash makes it a path. */
const COMMAND = /^(\/[\w:.-]+(\s|$)|<bash-input>)/;
/** What the host or an editor puts ahead of a prompt, and a hook may leave out. */
const CONTEXT = /^(?:<(system-reminder|ide_opened_file|ide_selection)>.*?<\/\1>\s*)+/s;

/** A prompt typed during a turn shares that turn's `promptId`, so its text is part of its identity. */
export function userText(turn: Identity, sent: string): Draft {
  const text = asTyped(sent);
  const own = text.replace(CONTEXT, '') || text;
  // Lone spaces are passed over, since each match takes memory.
  const identity = { ...turn, like: own.trim().replace(/\s{2,}|[^\S ]/g, ' ') };
  if (NOTICE.test(own)) return message(identity, text, 'system');
  return COMMAND.test(own) ? message(identity, text, 'user') : prompt(identity, text);
}

/** The transcript spells a slash command as tags, where the hook gives what was typed. */
function asTyped(text: string): string {
  if (!text.startsWith('<command-')) return text;
  const [name, args] = ['command-name', 'command-args'].map(
    (tag) => text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0],
  );
  return name ? `${name} ${args ?? ''}`.trim() : text;
}
