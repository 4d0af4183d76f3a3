// Words for what came of a run.
import type { Attempt } from '../../teach/run/attempt.ts';
import type { Standing } from '../../teach/run/history.ts';
import { bounded, oneLine, paint } from '../terminal.ts';

type Findings = Partial<Omit<Attempt, 'status'>>;

export function statusOf(status: Standing | 'skipped'): string {
  const style = { done: 'green', uncertain: 'red', escalated: 'yellow' } as const;
  return status in style ? paint(style[status as keyof typeof style], status) : status;
}

export function stopOf({ step, description, reason }: Findings): string {
  return oneLine([step && `step ${step}, ${description}`, reason].filter(Boolean).join(': '), 600);
}

/** Indented lines: what it found, kept and was refused. */
export function findingsOf(attempt: Findings): string[] {
  const { collected = {}, downloads = [], candidates = [], refused = [], screenshot } = attempt;
  return [
    ...Object.entries(collected).map(([name, value]) => `${name}: ${value}`),
    ...downloads.map((path) => `Saved ${path}`),
    ...bounded(candidates.map((candidate) => `Candidate: ${candidate}`)),
    ...(refused.length > 0 ? [`Refused: ${refused.join(', ')}`] : []),
    ...(screenshot ? [`Screenshot: ${screenshot}`] : []),
  ].map((line) => `  ${oneLine(line, 600)}`);
}

export function askToResolve(id: string): string {
  return `Next: look on the site, then run \`shadow teach resolve ${id} --submitted\` or \`--not-submitted\``;
}
