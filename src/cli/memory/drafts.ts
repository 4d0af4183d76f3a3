import { ShadowError } from '../../error.ts';
import type { Mode } from '../../memory/drafts.ts';
import { shortId } from '../../memory/lesson.ts';
import { howToApprove } from '../../memory/review.ts';
import type { DraftView } from '../../operations/memory/drafts.ts';
import type { Handler, Outcome } from '../command.ts';
import { confirm, count, isInteractive, oneLine, paint, printable } from '../terminal.ts';
import { asTerminalUser, type LessonOptions, lessonOf } from './shared.ts';

const SHOWN = 50;

function describe(draft: DraftView, content = oneLine(draft.content, 300)): string {
  const { id, state, agent, awaits, sources, lesson, category, tags } = draft;
  const standing =
    state === 'draft'
      ? `awaits the ${awaits.join(' and the ')}`
      : lesson
        ? `now the lesson ${shortId(lesson)}`
        : state;
  const facts = [agent, category ?? [], tags.map((tag) => `#${tag}`), sources.map(({ ref }) => ref)]
    .flat()
    .join(' · ');
  return `${paint('cyan', shortId(id))}  ${content}\n          ${paint('yellow', standing)}  ${paint('dim', oneLine(facts, 600))}`;
}

function outcomeOf(draft: DraftView): Outcome {
  const next = { draft: howToApprove(draft), approved: `shadow memory commit ${shortId(draft.id)}` }[
    draft.state as string
  ];
  return { data: draft, text: () => describe(draft) + (next ? `\nNext: ${next}` : '') };
}

export const draft: Handler<LessonOptions & { mode?: Mode; approver?: string }> = async ({
  args,
  options,
  context,
}) =>
  outcomeOf(
    await asTerminalUser(context).draft({
      ...lessonOf(args, options),
      mode: options.mode,
      approver: options.approver,
    }),
  );

export const list: Handler<{ allProjects?: boolean; all?: boolean }> = async ({ options, shadow }) => {
  const data = await shadow.drafts({ allProjects: options.allProjects, history: options.all });
  const more = data.length > SHOWN ? [`${count(data.length - SHOWN, 'older draft')}: add --json.`] : [];
  return {
    data,
    text: () =>
      [...data.slice(0, SHOWN).map((one) => describe(one)), ...more].join('\n') || 'No draft is waiting.',
  };
};

export const approve: Handler<{ yes?: boolean }> = async ({ args: [id = ''], options, shadow, context }) => {
  if (!isInteractive())
    throw new ShadowError(
      'PERSON_ONLY',
      'approving a draft needs a terminal',
      'ask the user to run this command',
    );
  const shown = await shadow.showDraft({ id });
  if (
    !options.yes &&
    !(await confirm(`${describe(shown, printable(shown.content))}\nApprove this?`, false))
  ) {
    return { data: shown, text: () => 'Not approved.', exitCode: 1 };
  }
  return outcomeOf(await asTerminalUser(context).approveDraft({ id: shown.id, hash: shown.hash }));
};

export const reject: Handler<{ reason?: string }> = async ({ args: [id = ''], options, context }) =>
  outcomeOf(await asTerminalUser(context).rejectDraft({ id, reason: options.reason }));

export const commit: Handler = async ({ args: [id = ''], shadow }) =>
  outcomeOf(await shadow.commitDraft({ id }));
