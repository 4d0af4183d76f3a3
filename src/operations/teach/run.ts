// Gating and running taught agents.
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { openAgent } from '../../teach/agent/file.ts';
import { address } from '../../teach/agent/step.ts';
import { withBrowser } from '../../teach/browser/launch.ts';
import { listAgents, uploads } from '../../teach/gate/agents.ts';
import { checkRows } from '../../teach/gate/checks.ts';
import { tryAgent } from '../../teach/gate/gate.ts';
import { checkGated, signVerdict } from '../../teach/gate/receipts.ts';
import { screenshotPath } from '../../teach/run/attempt.ts';
import { checkComplete, secretsFor, valuesFor } from '../../teach/run/inputs.ts';
import { Job } from '../../teach/run/job.ts';
import { checkRemembered, openResults } from '../../teach/run/results.ts';
import { readRows } from '../../teach/run/rows.ts';
import { runAgent, type Setting } from '../../teach/run/run.ts';
import { type RowResult, scale } from '../../teach/run/scale.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';

const path = z.string().check(z.minLength(1));
const values = z._default(z.record(z.string(), z.string()), {});

const TRYING = {
  /** The agent's file. */
  agent: path,
  /** Where to start, on another copy of the site. */
  url: z.optional(address),
  /** By parameter. A run takes all of them, or none to repeat the demonstration. */
  set: values,
  /** How long to wait for each control and each effect. */
  timeoutSeconds: z.optional(z.number().check(z.positive(), z.lte(600))),
  browser: z.optional(path),
  headed: z.optional(z.boolean()),
};
const RUNNING = z.strictObject({ ...TRYING, dryRun: z.optional(z.boolean()) });

const inMilliseconds = (seconds?: number): number | undefined => seconds && seconds * 1000;

export const teachGate = operation(
  'Replay a taught agent, and sign a receipt if it reaches its outcome.',
  z.strictObject(TRYING),
  async (input, context) => {
    const file = openAgent(input.agent);
    const [ledger, redact] = [await context.open(), await context.redactor()];
    const screenshot = screenshotPath(context.home, `gate-${file.hash.slice(0, 16)}`);
    const timeout = inMilliseconds(input.timeoutSeconds);
    const { status, downloads, ...tried } = await tryAgent(file, { ...input, timeout, screenshot });
    const receipt = signVerdict(ledger, redact, file, { url: input.url ?? null, reason: tried.reason });
    return { ok: receipt.passed, ...tried, receipt, review: file.agent.review };
  },
);

async function settingOf(input: z.output<typeof RUNNING>, context: Context): Promise<Setting> {
  const { url, dryRun, timeoutSeconds } = input;
  const [file, ledger] = [openAgent(input.agent), await context.open()];
  checkGated(ledger, file);
  checkRows(file.agent);
  const [redact, secrets] = [await context.redactor(), secretsFor(file.agent)];
  return {
    ledger,
    redact,
    file,
    by: context.caller.name,
    url,
    dryRun,
    secrets,
    timeout: inMilliseconds(timeoutSeconds),
  };
}

function warnOfExamples({ file }: Setting, given: object, context: Context): void {
  const left = Object.keys(file.agent.parameters).filter((name) => !Object.hasOwn(given, name));
  if (left.length > 0) context.warn(`not given, so as in the demonstration: ${left.join(', ')}`);
}

export const teachRun = operation('Run a gated agent once.', RUNNING, async (input, context) => {
  const setting = await settingOf(input, context);
  if (Object.keys(input.set).length > 0) checkComplete(setting.file.agent, input.set);
  const values = valuesFor(setting.file.agent, input.set);
  warnOfExamples(setting, input.set, context);
  const job = new Job(setting.ledger, setting.file.agent, input.url);
  const row = job.identifySingle({ ...values, ...input.set });
  if (!input.dryRun) job.openNotes();
  const result = await withBrowser(input, (browser) => runAgent(browser, setting, values, job, row));
  return { ok: result.reason === undefined, ...result };
});

export const teachCall = operation(
  'Run a gated agent once, by its name, on the site that it was taught on.',
  z.strictObject({ name: z.string(), values, dryRun: z.optional(z.boolean()) }),
  async ({ name, values: set, dryRun }, context) => {
    const { agent, trial } = listAgents(await context.open()).find((known) => known.name === name) ?? {};
    if (!agent || !trial) {
      throw new ShadowError(
        'NOT_FOUND',
        `there is no agent "${name}"`,
        'run `shadow teach gate` on its file',
      );
    }
    if (uploads(agent)) throw new ShadowError('REFUSED', `${name} uploads a file`, 'use `shadow teach run`');
    checkComplete(agent, set);
    return teachRun.run({ agent: trial.path, set, dryRun }, context);
  },
);

export const teachScale = operation(
  'Run a gated agent once for each row of a CSV file, and never submit a row twice.',
  z.extend(RUNNING, {
    rows: path,
    /** The columns to use, each as `HEADING` or `PARAMETER=HEADING`. By default one for each parameter. */
    vars: z._default(z.array(z.string()), []),
    /** Where to write a CSV file with each row's result. */
    output: z.optional(path),
    /** Under another name, rows that were sent before are sent again. */
    job: z.optional(path),
    concurrency: z._default(z.int().check(z.gte(1), z.lte(32)), 4),
    /** Once it is aborted, the rows under way are finished and no more are begun. */
    signal: z.optional(z.instanceof(AbortSignal)),
  }),
  async (input, context) => {
    const setting = await settingOf(input, context);
    const { file, ledger } = setting;
    const set = Object.entries(input.set).map(([name, value]) => [
      name,
      file.agent.parameters[name]?.file ? resolve(value) : value,
    ]);
    const rows = await readRows(input.rows, file.agent, input.vars, Object.fromEntries(set));
    const given = rows[0]?.given ?? {};
    warnOfExamples(setting, given, context);
    const job = new Job(ledger, file.agent, input.url, input.job);
    const results: RowResult[] = [];
    const counts = { done: 0, stopped: 0, escalated: 0, uncertain: 0, skipped: 0 };
    let output: ReturnType<typeof openResults> | undefined;
    const onStart = async (): Promise<void> => {
      if (!input.output) return;
      await checkRemembered(ledger, input.output);
      output = openResults(input.output, input.rows, file, Object.keys(given));
    };
    const onResult = (result: RowResult): void => {
      output?.write([result]);
      counts[result.status]++;
      context.progress?.(`Running ${file.agent.name}: ${results.push(result)} of ${rows.length} rows`);
    };
    await job.alone(() =>
      scale(setting, job, rows, { ...input, onStart, onResult }).finally(() => output?.close()),
    );
    return { ok: counts.done + counts.stopped === rows.length, rows: rows.length, ...counts, results };
  },
);
