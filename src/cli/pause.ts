import type { Handler } from './command.ts';
import { oneLine } from './terminal.ts';

const where = (project: string | null): string =>
  project === null ? 'everywhere' : `in ${oneLine(project, 300)}`;

export const pause: Handler<{ project?: boolean }> = async ({ options, shadow }) => {
  const data = await shadow.pause({ projectDir: options.project ? process.cwd() : undefined });
  const undo = `shadow resume${options.project ? ' --project' : ''}`;
  const state = `Recording is ${data.changed ? '' : 'already '}paused ${where(data.project)}.`;
  return { data, text: () => `${state} What happens until \`${undo}\` is never recorded or imported.` };
};

export const resume: Handler<{ project?: boolean }> = async ({ options, shadow }) => {
  const data = await shadow.resume({ projectDir: options.project ? process.cwd() : undefined });
  const lines = [
    data.changed
      ? `Ended the pause ${where(data.project)}.`
      : `Recording was not paused ${where(data.project)}.`,
    ...data.paused.map(({ project }) => `Recording is still paused ${where(project)}.`),
  ];
  return { data, text: () => lines.join('\n') };
};
