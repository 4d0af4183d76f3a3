// Performs an agent in a context of its own, and words what came of it.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { replaceFile } from '../../files.ts';
import type { Agent } from '../agent/agent.ts';
import { openContext } from '../browser/context.ts';
import type { Allows } from '../browser/proxy.ts';
import { type PerformOptions, perform, type StepReport } from '../perform/perform.ts';
import { keepWritesAt } from './confinement.ts';
import type { Status } from './runs-index.ts';

export interface Attempt {
  status: Status;
  collected: Record<string, string>;
  downloads: string[];
  /** Each `host:port` that the page asked for and the egress list does not allow. */
  refused: string[];
  /** Unless it is done: where it stopped, counting from 1. */
  step?: number;
  description?: string;
  reason?: string;
  candidates?: string[];
  /** A file. */
  screenshot?: string;
}

/** Any erasure empties the cache, since a picture cannot be searched. */
export const screenshotPath = (home: string, id: string): string => join(home, 'cache', 'teach', `${id}.png`);

export async function attempt(
  browser: Browser,
  agent: Agent,
  options: PerformOptions & { allows: Allows; screenshot: string },
): Promise<Attempt> {
  const { context, refused } = await openContext(browser, options.allows);
  let confined: Promise<void> | undefined;
  const beforeCommit = async (report: StepReport): Promise<void> => {
    confined ??= keepWritesAt(context, agent, options.url ?? agent.url, refused);
    await confined;
    await options.beforeCommit?.(report);
  };
  const performed = await perform(context, agent, { ...options, beforeCommit }).finally(() =>
    context.close(),
  );
  const { status, commits, collected, downloads } = performed;
  const common = { status, collected, downloads, refused: [...refused] };
  if (performed.status === 'done') return common;
  const { step, description } = performed;
  if (performed.status === 'stopped') return { ...common, step, description };
  const { reason, candidates, screenshot } = performed;
  if (screenshot) {
    mkdirSync(dirname(options.screenshot), { recursive: true, mode: 0o700 });
    replaceFile(options.screenshot, screenshot);
  }
  return {
    ...common,
    status: commits > 0 ? 'uncertain' : 'escalated',
    step,
    description,
    reason,
    candidates,
    screenshot: screenshot && options.screenshot,
  };
}
