import type { Handler } from '../command.ts';
import { count, oneLine, warn } from '../terminal.ts';
import { required, type Where, whereOf } from './options.ts';

const MAX_FINDINGS = 200;

/** Scripts split this line at `: `, so stdout holds nothing else. */
export const init: Handler<{ private?: boolean }> = async ({ options, shadow }) => {
  const data = await shadow.init({ private: options.private });
  return { data, text: () => `created local PLAN.md: ${data.path}` };
};

export const add: Handler<
  Where & { proof?: string; needs?: string; milestone?: string; dod?: boolean }
> = async ({ args, options, shadow }) => {
  const { milestone, dod } = options;
  const proof = required(options.proof, '--proof');
  const needs = options.needs?.match(/[^\s,]+/g) ?? undefined;
  const data = await shadow.add({ ...whereOf(options), text: args.join(' '), proof, needs, milestone, dod });
  warn(...data.warnings);
  return { data, text: () => `added ${data.id}: ${oneLine(data.text, 200)} (line ${data.line})` };
};

export const priority: Handler<Where & { value?: string }> = async ({ options, shadow }) => {
  const data = await shadow.priority({
    ...whereOf(options),
    value: Number(required(options.value, '--value')),
  });
  return { data, text: () => `${data.project} has priority ${data.priority}` };
};

export const lint: Handler<Where> = async ({ args: files, options, shadow }) => {
  const data = await shadow.lint({ repo: options.repo, files });
  const lines = data.files.flatMap(({ file, findings }) => [
    ...(findings.length === 0 ? [`${file}: clean`] : []),
    ...findings
      .slice(0, MAX_FINDINGS)
      .map(
        ({ line, check, severity, detail }) =>
          `${file}:${line}: ${check} [${severity}] ${oneLine(detail, 300)}`,
      ),
    ...(findings.length > MAX_FINDINGS
      ? [`${file}: ${count(findings.length - MAX_FINDINGS)} more; --json lists them all`]
      : []),
  ]);
  return { data, text: () => lines.join('\n'), exitCode: Number(!data.ok) };
};

export const mergePlan: Handler<object> = async ({ args: [base = '', ours = '', theirs = ''], shadow }) => {
  const data = await shadow.mergePlan({ base, ours, theirs });
  return { data, text: () => '', exitCode: Number(!data.merged) };
};
