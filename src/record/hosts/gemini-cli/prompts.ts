// Tells a person's prompt from the other text that Gemini CLI sends as the user, alike for hook and transcript.
import { type Draft, message, prompt, UNNAMED } from '../../drafts.ts';

/** The host's own context, which says nothing of what happened. */
const CONTEXT =
  /^(<session_context>|- \*\*Workspace Directories|Here is (the|a summary of changes in the) user's editor context)/;
const NOTICE = /^System: Potential loop detected/;
const SHELL_COMMAND = /^I ran the following shell command:\n/;

/** Less what hooks add, and the files that an `@` brings in. */
export function asTyped(sent: string): string {
  const [text = ''] = sent.split('\n--- Content from referenced files ---', 1);
  return text.replace(/<hook_context>[^<]*<\/hook_context>/g, '').trim();
}

export function userText(sent: string, line?: string): Draft[] {
  const text = asTyped(sent);
  const identity = { ...UNNAMED, like: text, line };
  if (text === '' || CONTEXT.test(text)) return [];
  if (NOTICE.test(text)) return [message(identity, text, 'system')];
  return [SHELL_COMMAND.test(text) ? message(identity, text, 'user') : prompt(identity, text)];
}
