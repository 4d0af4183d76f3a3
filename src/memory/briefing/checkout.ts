import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit } from '../../git.ts';
import { excerpt } from '../line.ts';
import type { Project } from '../project.ts';
import type { Section } from './fit.ts';

const CHANGES = 40;
const DOCUMENTS = [
  'AGENTS.md',
  'CLAUDE.md',
  'GEMINI.md',
  'PLAN.md',
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
];

export function checkoutSection({ root, gitFolder }: Project): Section {
  // The repository may be a stranger's, and its settings can name a program for git to run.
  const settings = ['--no-optional-locks', '-c', 'core.fsmonitor=', '-c', 'core.quotePath=false'];
  const status =
    gitFolder && tryGit(root, [...settings, 'status', '--porcelain', '--branch'], { timeout: 10_000 });
  const [branch, ...changes] = (status ?? '').split('\n').filter(Boolean);
  const documents = DOCUMENTS.filter((name) => existsSync(join(root, name)));
  const lines = [
    ...(branch ? [`Branch: ${branch.slice(3)}`] : []),
    ...(documents.length > 0 ? [`Documents: ${documents.join(', ')}`] : []),
    ...changes.slice(0, CHANGES).map((change) => `Not committed: ${change}`),
  ];
  return {
    title: 'The working tree',
    items: lines.map((line) => ({ text: `- ${excerpt(line, 300)}` })),
    more: Math.max(0, changes.length - CHANGES),
    most: 2000,
  };
}
