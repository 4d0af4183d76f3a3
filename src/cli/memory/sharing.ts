import type { Handler } from '../command.ts';
import { count, paint } from '../terminal.ts';
import { describeLesson } from './shared.ts';

const NEXT = 'The team learns of it at the next `shadow sync`.';

export const share: Handler<{ project?: boolean }> = async ({ args: [id], options: { project }, shadow }) => {
  if (id === undefined && !project) {
    const data = await shadow.sharing();
    const lines = [
      ...(data.isWholeProject ? ["This project's new lessons are shared as they are saved."] : []),
      ...data.lessons.map((lesson) => describeLesson(lesson, { width: 200 })),
    ];
    return {
      data,
      text: () => lines.join('\n') || 'Nothing of this project is shared. Next: shadow memory share ID',
    };
  }
  const data = await shadow.share({ id, project });
  if (id && data.lessons.length === 0) return { data, text: () => 'It is shared already.' };
  const shared = `${count(data.lessons.length, 'lesson')}${project ? ', and each new one of this project' : ''}`;
  return { data, text: () => `${paint('green', '✓')} Sharing ${shared}. ${NEXT}` };
};

export const unshare: Handler<{ project?: boolean }> = async ({
  args: [id],
  options: { project },
  shadow,
}) => {
  const data = await shadow.unshare({ id, project });
  if (id && data.lessons.length === 0) return { data, text: () => 'It is not shared.' };
  return {
    data,
    text: () => `${paint('green', '✓')} Took back ${count(data.lessons.length, 'lesson')}. ${NEXT}`,
  };
};
