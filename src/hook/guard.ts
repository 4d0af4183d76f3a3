// Puts the guard's findings on a hook's events, and decides whether its tool call may run.
import { homedir } from 'node:os';
import { readConfig } from '../config.ts';
import { judge, type Subject } from '../guard/index.ts';
import { stringsIn } from '../json.ts';
import { type Draft, type Edit, toolError } from '../record/drafts.ts';
import type { HookReading } from '../record/hosts/host.ts';

/**
 * Returns the reason for a denial, which it also records as the call's outcome. A call that an after-tool hook
 * repeats is judged too: that may be the only sight of it, and the guard does not ask the store.
 */
export function applyGuard(reading: HookReading, shadowHome: string): string | undefined {
  const options = { strict: isStrict(shadowHome), home: homedir(), shadowHome, cwd: reading.cwd };
  for (const draft of [...reading.drafts]) {
    const subject = subjectOf(draft);
    if (!subject) continue;
    const { allowed, summary, findings } = judge(subject, options);
    if (findings.length > 0) {
      draft.extensions = {
        ...draft.extensions,
        flags: findings.map(({ type, severity }) => ({ type, severity })),
      };
    }
    if ((draft.needsFlags && findings.length === 0) || (draft.needsDenial && allowed)) {
      reading.drafts.splice(reading.drafts.indexOf(draft), 1);
    }
    if (allowed || !reading.awaitsVerdict || draft.type !== 'tool_call') continue;

    const reason = `Shadow's guard: ${summary}`;
    const { identity, extensions } = draft;
    reading.drafts.push({
      ...toolError('', reason),
      identity: { ...identity, occurrence: identity.occurrence && 'latest' },
      extensions: { call: extensions?.call, denied: true },
    });
    return reason;
  }
  return undefined;
}

function subjectOf({ type, subject, data }: Draft): Subject | undefined {
  if (type === 'tool_call') {
    const written = (data?.edits as Edit[] | undefined)?.map((edit) => edit.new ?? '');
    return { content: written?.join('\n'), ...subject };
  }
  const isForTheModel = type === 'prompt' || type === 'tool_result' || type === 'tool_error';
  return isForTheModel ? { content: stringsIn(data).join('\n') } : subject;
}

function isStrict(home: string): boolean {
  try {
    return readConfig(home).guard === 'strict';
  } catch {
    // Recording reports the broken file. The guard must answer all the same.
    return false;
  }
}
