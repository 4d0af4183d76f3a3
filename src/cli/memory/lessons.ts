import { ShadowError } from '../../error.ts';
import { shortId } from '../../memory/lesson.ts';
import type { Remembered } from '../../memory/remember.ts';
import type { Handler } from '../command.ts';
import { describeCopies } from '../erase.ts';
import { numberOf } from '../numbers.ts';
import { confirm, count, done, oneLine } from '../terminal.ts';
import {
  asTerminalUser,
  describeLesson,
  type FilterOptions,
  filtersOf,
  type LessonOptions,
  lessonOf,
} from './shared.ts';

const OUTCOMES: Record<Remembered['outcome'], string> = {
  saved: 'Remembered as',
  renewed: 'Renewed its sources, as',
  corroborated: 'Another agent had found the same. Corroborated',
  repeated: 'Already remembered as',
  echoed: 'Nothing new: this only repeats what was read in',
};

function describeRemembered({ id, outcome, supersedes }: Remembered): string {
  const replaced = supersedes ? `, which supersedes ${shortId(supersedes)}` : '';
  return done(`${OUTCOMES[outcome]} ${shortId(id)}${replaced}`);
}

export const remember: Handler<LessonOptions & { agent?: string; supersedes?: string }> = async ({
  args,
  options,
  context,
}) => {
  const { agent, supersedes } = options;
  const data = await asTerminalUser(context).remember({ ...lessonOf(args, options), agent, supersedes });
  return {
    data,
    text: () => describeRemembered(data) + (data.redacted ? '\nA secret in it was redacted.' : ''),
  };
};

export const cite: Handler = async ({ args: [id = '', ...sources], context }) => {
  const shadow = asTerminalUser(context);
  const { content, id: supersedes } = await shadow.lesson({ id });
  const data = await shadow.remember({ content, sources, supersedes });
  return { data, text: () => describeRemembered(data) };
};

export const recall: Handler<FilterOptions & { query?: string; minConfidence?: string }> = async ({
  args,
  options,
  context,
}) => {
  const words = options.query === undefined ? args : [options.query, ...args];
  if (words.length === 0 && !(options.agent ?? options.category ?? options.tag))
    throw new ShadowError(
      'USAGE',
      'there are no words to look for',
      'give some, as in `shadow recall prices`, or list the lessons with `shadow memory timeline`',
    );
  const hits = await asTerminalUser(context).recall({
    ...filtersOf(options),
    query: words.length > 0 ? words.join(' ') : undefined,
    minConfidence: numberOf(options.minConfidence),
  });
  const namesProject = options.allProjects;
  const none = `No lesson matches${namesProject ? '.' : ' in this project. Add --all-projects to look in the others.'}`;
  return {
    data: hits,
    text: () => hits.map((hit) => describeLesson(hit, { namesProject })).join('\n') || none,
  };
};

export const show: Handler = async ({ args: [id = ''], shadow }) => {
  const data = await shadow.lesson({ id });
  const text = (): string =>
    [
      describeLesson(data, { width: 100_000, namesProject: true }),
      ...(data.session ? [`Written in: shadow show ${oneLine(data.session, 200)}`] : []),
      ...data.history.map((older) => describeLesson(older)),
    ].join('\n');
  return { data, text };
};

export const timeline: Handler<FilterOptions> = async ({ args: [projectDir], options, shadow }) => {
  const { total, lessons } = await shadow.lessons({ ...filtersOf(options), projectDir, history: true });
  const text = (): string =>
    [
      ...lessons.map((lesson) => describeLesson(lesson, { width: 200, namesProject: options.allProjects })),
      ...(total > lessons.length ? [`${count(total - lessons.length, 'older lesson')}: raise --limit.`] : []),
    ].join('\n') || 'No lessons yet. Next: shadow remember "…" --source FILE';
  return { data: lessons, text };
};

export const retract: Handler<{ reason?: string }> = async ({ args: [id = ''], options, context }) => {
  const data = await asTerminalUser(context).retract({ id, reason: options.reason });
  const short = shortId(data.id);
  return {
    data,
    text: () => done(`Retracted ${short}. To erase its text too: shadow forget ${short}`),
  };
};

export const forget: Handler<{ yes?: boolean }> = async ({ args: [id = ''], options, shadow }) => {
  if (!options.yes) {
    const { content } = await shadow.lesson({ id });
    const preview = await shadow.forget({ id, dryRun: true });
    for (const line of describeCopies(preview, true)) process.stderr.write(`${line}\n`);
    const answer = await confirm(
      `Erase "${oneLine(content, 80)}" and ${count(preview.copies, 'recorded event')} for good?`,
      false,
    );
    if (answer === undefined)
      throw new ShadowError('USAGE', 'forgetting cannot be undone', 'add --yes, or use a terminal');
    if (!answer) return { data: { ok: false }, text: () => 'Nothing was erased.', exitCode: 1 };
  }
  const data = await shadow.forget({ id });
  const lines = [
    done(`Erased ${shortId(data.id)}, and ${count(data.copies, 'recorded event')} that held its text`),
    ...data.alsoIn
      .slice(0, 20)
      .map((other) => `! Another lesson holds the same words: shadow forget ${shortId(other)}`),
    ...(data.left > 0
      ? [
          `! The text is too short to tell from chance, so it stays in ${count(data.left, 'recorded event')}: see shadow erase --match TEXT`,
        ]
      : []),
    ...describeCopies(data, false),
  ];
  return { data, text: () => lines.join('\n') };
};
