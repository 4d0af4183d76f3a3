// One recorded run of a gated agent.
import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Browser } from 'playwright-core';
import { messageOf } from '../../error.ts';
import type { Ledger } from '../../ledger/ledger.ts';
import type { Redactor } from '../../redact/index.ts';
import type { AgentFile } from '../agent/file.ts';
import type { PerformOptions, StepReport } from '../perform/perform.ts';
import { type Attempt, attempt, screenshotPath } from './attempt.ts';
import { egressOf } from './confinement.ts';
import type { Values } from './inputs.ts';
import type { Job } from './job.ts';
import { RunLog } from './log.ts';
import type { JobRow } from './runs-index.ts';

/** What the runs of one command share. */
export interface Setting extends Pick<PerformOptions, 'url' | 'dryRun' | 'timeout' | 'secrets'> {
  ledger: Ledger;
  redact: Redactor;
  file: AgentFile;
  /** Who asked. */
  by: string;
}

export type RunResult = { id: string } & Attempt;

export async function runAgent(
  browser: Browser,
  { ledger, redact, file, by, ...options }: Setting,
  values: Values,
  job: Job,
  row: JobRow,
): Promise<RunResult> {
  const { agent, hash, path } = file;
  const { url = agent.url, dryRun = false } = options;
  const downloads = join(dirname(path), 'downloads');
  if (agent.steps.some(({ effect }) => effect?.downloads)) mkdirSync(downloads, { recursive: true });
  const id = randomBytes(8).toString('hex');
  const log = new RunLog(ledger, redact, id);
  const marks = { agent: agent.name, hash, dryRun, pid: process.pid, ...row };
  await log.add('run', { name: agent.name, url, values, by }, marks).flush();
  async function noteSending(step: StepReport): Promise<void> {
    try {
      job.noteSending(row, id);
    } catch (error) {
      // Nothing has been submitted, so the row is in no doubt.
      const end = {
        ...step,
        status: 'escalated',
        reason: messageOf(error),
        collected: {},
        downloads: [],
        refused: [],
      };
      await log.add('end', end, { state: end.status }).flush();
      throw error;
    }
  }
  const result = await attempt(browser, agent, {
    ...options,
    values,
    allows: egressOf(agent, options.url),
    screenshot: screenshotPath(ledger.home, id),
    downloads,
    onStep: (step) => void log.add('step', step),
    // On disk before the page is touched, so that no kill can hide a submission.
    beforeCommit: async (step) => {
      await log.add('commit', step, { state: 'committing' }).flush();
      if (step.step === agent.steps.findIndex(({ commit }) => commit) + 1) await noteSending(step);
    },
  });
  await log.add('end', result, { state: result.status }).flush();
  return { id, ...result };
}
