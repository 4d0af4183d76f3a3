import { resolve } from 'node:path';
import { replaceFile } from '../../files.ts';
import type { Briefing } from '../../memory/briefing/index.ts';
import type { Handler, Outcome } from '../command.ts';
import { done, oneLine, printable } from '../terminal.ts';
import { asTerminalUser } from './shared.ts';

interface Options {
  task?: string;
  output?: string;
}

export const brief: Handler<Options & { resume?: boolean }> = async ({
  args: [projectDir],
  options: { task, resume, output },
  context,
}) => deliver(await asTerminalUser(context).brief({ projectDir, task, resume }), output);

export const handoff: Handler<Options> = async ({
  args: [from = '', to = '', projectDir],
  options: { task, output },
  context,
}) => deliver(await asTerminalUser(context).handoff({ from, to, projectDir, task }), output);

function deliver(briefing: Briefing, output?: string): Outcome {
  if (output === undefined) return { data: briefing, text: () => printable(briefing.text) };
  replaceFile(output, `${briefing.text}\n`);
  return {
    data: { ...briefing, path: resolve(output) },
    text: () => done(`Wrote ${oneLine(output, 300)}`),
  };
}
