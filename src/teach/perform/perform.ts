// Performs an agent's steps in a browser context, and stops rather than guess.
import type { BrowserContext } from 'playwright-core';
import { redactText } from '../../redact/index.ts';
import type { Agent, Step } from '../agent/agent.ts';
import { scrubber } from '../agent/scrub.ts';
import { readable, stepInWords, targetInWords } from '../agent/wording.ts';
import type { Obstacle } from '../page/aim.ts';
import { submits } from './happenings.ts';
import { Pages, picksRow } from './paging.ts';
import { prepare } from './prepare.ts';
import { type Readied, Stage } from './stage.ts';

const TIMEOUT_MS = 10_000;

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
  /** The site is a recording, which has only those pages of a list that were shown. */
  isReplay?: boolean;
  /** Milliseconds to wait for each target and each effect. */
  timeout?: number;
  /** Where downloads are saved. Without it they are checked and dropped. */
  downloads?: string;
  /** Awaited once a step's effect has been seen. */
  onStep?(report: StepReport): void | Promise<void>;
  /** Awaited before each commit, once its target is found. If it throws, nothing is done and `perform` throws. */
  beforeCommit?(report: StepReport): void | Promise<void>;
  /** Told the index of a step that seems to submit something before the first commit. */
  onWrite?(index: number): void;
}

interface Progress {
  /** How many commits were begun. Above 0, a run that is not done may have submitted something. */
  commits: number;
  collected: Record<string, string>;
  /** The paths of saved downloads. */
  downloads: string[];
}

export type Performance = Progress &
  (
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

/** Opens its own page, and leaves the context to the caller. Throws only from a callback. */
export async function perform(
  context: BrowserContext,
  agent: Agent,
  options: PerformOptions = {},
): Promise<Performance> {
  const { url, steps, outcome, secrets } = prepare(agent, options);
  const { timeout = TIMEOUT_MS } = options;
  const hosts = [...agent.invariants.egress, new URL(url).host];
  const stage = new Stage(context, hosts, timeout);
  const scrub = scrubber(secrets);
  const say = (text: string): string => redactText(scrub(readable(text)));
  const progress: Progress = { commits: 0, collected: {}, downloads: [] };

  const reportOf = (index: number): StepReport => {
    const step = steps[index] as Step;
    return {
      step: index + 1,
      action: step.action,
      description: say(stepInWords(step)),
      commit: step.commit === true,
    };
  };
  const escalate = async (index: number, { problem, candidates = [] }: Obstacle): Promise<Performance> => ({
    status: 'escalated',
    ...progress,
    ...reportOf(index),
    reason: say(problem),
    candidates: candidates.map((candidate) => say(targetInWords(candidate))),
    screenshot: await stage.screenshot(secrets),
  });

  /** The values that are known to name only one row of the list at hand. */
  const confirmed = new Set<string | undefined>();
  async function seek(step: Step, index: number): Promise<Readied | Obstacle> {
    const [pages, later] = [new Pages(stage, step), steps.slice(index)];
    const [aimed, value] = [await pages.seek(), step.target?.row ?? step.target?.name];
    // After the last commit, turning pages would only take its outcome away.
    const isOver = progress.commits > 0 && !later.some(({ commit }) => commit);
    if ('problem' in aimed || isOver || confirmed.has(value) || !picksRow(agent.steps[index] as Step, step))
      return aimed;
    const entries = steps.slice(0, index).filter(({ secret }) => !secret);
    const single = await pages.confirm(aimed, later, entries, !options.isReplay);
    if ('by' in single) confirmed.add(value);
    return single;
  }

  let acting: number | undefined;
  const { onWrite } = options;
  if (onWrite)
    context.on('request', (request) => {
      if (acting !== undefined && progress.commits === 0 && submits(request, hosts, steps)) onWrite(acting);
    });

  const unopened = await stage.navigate(url);
  if (unopened) return escalate(0, unopened);
  const firstCommit = Math.max(
    0,
    steps.findIndex(({ commit }) => commit),
  );
  for (const [index, step] of steps.entries()) {
    let aimed = step.action === 'navigate' ? undefined : await seek(step, index);
    if (aimed && 'problem' in aimed && (await stage.closeLateBanners())) aimed = await seek(step, index);
    if (aimed && 'problem' in aimed) {
      // A hover only serves to bring the next target into view, and that is checked next.
      if (step.action === 'hover' && steps[index + 1]?.target) continue;
      return escalate(index, aimed);
    }
    if (index === firstCommit && outcome && (await stage.shows(outcome, 0)))
      return escalate(index, {
        problem: `the outcome "${outcome}" is there already, so it would prove nothing`,
      });
    if (step.commit) {
      if (options.dryRun) return { status: 'stopped', ...progress, ...reportOf(index) };
      await options.beforeCommit?.(reportOf(index));
      progress.commits++;
    }
    acting = index;
    const obstacle = await (aimed ? stage.act(step, aimed) : stage.navigate(step.url as string, step.tab));
    if (obstacle) return escalate(index, obstacle);
    if (step.commit || step.effect?.navigates) confirmed.clear();
    if (step.as) progress.collected[step.as] = scrub(aimed?.collected ?? '');
    if (step.effect?.downloads)
      progress.downloads.push(...(await stage.happenings.saveDownload(options.downloads)));
    await options.onStep?.(reportOf(index));
  }
  const isReached = !outcome || (await stage.shows(outcome, timeout));
  const problem =
    stage.happenings.surprise ??
    (isReached ? await stage.undone() : `the outcome "${outcome}" did not appear`);
  return problem ? escalate(steps.length - 1, { problem }) : { status: 'done', ...progress };
}
