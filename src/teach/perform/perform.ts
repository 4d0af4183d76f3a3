// Performs an agent's steps in a browser context, and stops rather than guess.
import type { BrowserContext } from 'playwright-core';
import { ShadowError } from '../../error.ts';
import type { Agent, Step } from '../agent/agent.ts';

/** Steps count from 1. */
export interface StepReport {
  step: number;
  action: Step['action'];
  /** Such as `click button "Save"`, with parameters filled in and no secret. */
  description: string;
  commit: boolean;
}

export interface PerformOptions {
  /** By parameter. One that is left out takes its example. */
  values?: Record<string, string>;
  /** By the names in `agent.secrets`. */
  secrets?: Record<string, string | undefined>;
  /** Starts here instead of at `agent.url`. Later addresses on that site move with it. */
  url?: string;
  /** Stops before the first commit, once its target is found. */
  dryRun?: boolean;
  /** Milliseconds to wait for each target and each effect. */
  timeout?: number;
  /** Where downloads are saved. Without it they are checked and dropped. */
  downloads?: string;
  /** Awaited once a step's effect has been seen. */
  onStep?(report: StepReport): void | Promise<void>;
  /** Awaited before each commit, once its target is found. If it throws, nothing is done and `perform` throws. */
  beforeCommit?(report: StepReport): void | Promise<void>;
}

export type Performance = {
  /** How many commits were begun. Above 0, a run that is not done may have submitted something. */
  commits: number;
  collected: Record<string, string>;
  /** The paths of saved downloads. */
  downloads: string[];
} & (
  | { status: 'done' }
  | ({ status: 'stopped' } & StepReport)
  | ({
      status: 'escalated';
      reason: string;
      /** The controls that matched, or came closest. */
      candidates: string[];
      /** A PNG with secrets masked, unless the page is gone. */
      screenshot?: Buffer;
    } & StepReport)
);

/** Opens its own page, and leaves the context to the caller. Throws only for unusable options, or from a callback. */
export async function perform(
  _context: BrowserContext,
  _agent: Agent,
  _options: PerformOptions = {},
): Promise<Performance> {
  throw new ShadowError('REFUSED', 'this build cannot perform an agent', 'update Shadow');
}
