// Recording a demonstration, and making an agent of it.
import { randomUUID } from 'node:crypto';
import { accessSync, constants, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { ShadowError } from '../../error.ts';
import { isSameFile, unwritable } from '../../files.ts';
import { appendOwn } from '../../ledger/own-streams.ts';
import { loadModel } from '../../model.ts';
import type { Redactor } from '../../redact/index.ts';
import { AGENT } from '../../teach/agent/agent.ts';
import { writeAgent } from '../../teach/agent/file.ts';
import { phrased } from '../../teach/agent/phrasing.ts';
import { address } from '../../teach/agent/step.ts';
import { synthesize } from '../../teach/agent/synthesize.ts';
import { stepInWords } from '../../teach/agent/wording.ts';
import { AGENT_FILE, keepEarlier, RECORDING_FILE } from '../../teach/earlier.ts';
import { type Exchange, writeResponses } from '../../teach/gate/responses.ts';
import { readFlow, replayFlow } from '../../teach/record/chrome-flow.ts';
import { readRecording, stepsOf, writeRecording } from '../../teach/record/file.ts';
import { recordingStream } from '../../teach/record/listing.ts';
import { recordLive, recordWith, type Take } from '../../teach/record/live.ts';
import type { Recording } from '../../teach/record/recording.ts';
import { redacted, seal } from '../../teach/record/seal.ts';
import { readStream } from '../../teach/record/stream.ts';
import type { Context } from '../context.ts';
import { operation } from '../operation.ts';

const words = z.string().check(z.trim(), z.minLength(1), z.maxLength(2000));
const path = z.string().check(z.minLength(1));
const SAVING = { outcome: z.optional(words), output: z._default(path, RECORDING_FILE) };

export interface Saved {
  /** Its events are in the ledger's stream `shadow/teach/recording/ID`. */
  id: string;
  path: string;
  site: string;
  outcome: string | null;
  steps: string[];
  /** The environment variables that a run will need. */
  secrets: string[];
}

/** All that can fail is tried first, so that nobody demonstrates a task for nothing. */
async function prepare(context: Context, output: string, input?: string): Promise<Redactor> {
  if (input !== undefined && isSameFile(input, output))
    throw new ShadowError('USAGE', `${output} is also the input`, 'name another file with -o');
  try {
    accessSync(dirname(resolve(output)), constants.W_OK);
    if (statSync(output, { throwIfNoEntry: false })?.isFile() === false)
      throw new Error('it is not a regular file');
  } catch (cause) {
    throw unwritable(output, cause);
  }
  return context.redactor();
}

async function save(
  context: Context,
  output: string,
  recording: Recording,
  exchanges?: Exchange[],
): Promise<Saved> {
  const [id, steps] = [randomUUID(), stepsOf(recording)];
  keepEarlier(output, context.warn);
  writeRecording(output, { ...recording, responses: exchanges && writeResponses(output, exchanges) });
  (await context.open()).write((writer) => {
    for (const { type, payload } of recording.events)
      appendOwn(writer, recordingStream(id), {
        type,
        actor: 'user',
        data: payload,
        extensions: { recording: id },
      });
  });
  return {
    id,
    path: output,
    site: recording.site,
    outcome: recording.outcome ?? null,
    steps: steps.map(stepInWords),
    secrets: [...new Set(steps.flatMap(({ secret }) => secret ?? []))],
  };
}

function saveTake(
  context: Context,
  output: string,
  site: string,
  take: Take,
  redact: Redactor,
): Promise<Saved> {
  // An earlier recording of that name is worth more than an empty one.
  if (take.steps.length <= 1 && statSync(output, { throwIfNoEntry: false }))
    throw new ShadowError(
      'REFUSED',
      `nothing was demonstrated, so ${output} is left as it was`,
      'do the task before ending',
    );
  const { recording, exchanges } = seal(site, take, redact);
  return save(context, output, recording, exchanges);
}

export const teachRecord = operation(
  'Open a browser, and record the task that a person does in it.',
  z.strictObject({
    ...SAVING,
    url: address,
    browser: z.optional(path),
    headless: z.optional(z.boolean()),
    /** The browser's debugging port, for a program that gives the demonstration. */
    port: z.optional(z.int().check(z.gte(1), z.lte(65_535))),
    seconds: z.optional(z.number().check(z.positive(), z.lte(86_400))),
    /** Ends the recording, which is then saved. */
    signal: z.optional(z.instanceof(AbortSignal)),
    onReady: z.optional(z.custom<() => void>((value) => typeof value === 'function')),
  }),
  async ({ url, output, outcome, headless, ...options }, context) => {
    const redact = await prepare(context, output);
    const take = await recordLive(url, { ...options, headed: !headless });
    return saveTake(context, output, url, { ...take, outcome }, redact);
  },
);

export const teachRecordStream = operation(
  "Make a recording of zu-shadow's stream.json.",
  z.strictObject({ ...SAVING, stream: path, site: address }),
  async ({ stream, site, output, outcome }, context) =>
    save(context, output, readStream(stream, site, outcome, await prepare(context, output, stream))),
);

export const teachImport = operation(
  'Replay a Chrome Recorder flow once, and record it.',
  z.strictObject({
    ...SAVING,
    flow: path,
    url: z.optional(address),
    browser: z.optional(path),
    headed: z.optional(z.boolean()),
  }),
  async ({ output, ...input }, context) => {
    const [flow, redact] = [readFlow(input.flow, input.url), await prepare(context, output, input.flow)];
    let awaited: string | undefined;
    const take = await recordWith(input, true, async (page) => {
      awaited = await replayFlow(page, flow);
    });
    return saveTake(
      context,
      output,
      flow.start,
      { ...take, outcome: input.outcome, pointed: awaited },
      redact,
    );
  },
);

export const teachSynthesize = operation(
  'Turn a recording into an agent that a person can read and edit.',
  z.strictObject({
    recording: path,
    instruction: words,
    name: z.optional(AGENT.shape.name),
    /** The demonstrated value of each parameter. By default every value entered is one. */
    parameters: z.optional(z.record(z.string(), z.string())),
    outcome: z.optional(words),
    /** The id of a model to word the goal and the prompt. */
    model: z.optional(words),
    output: z._default(path, AGENT_FILE),
  }),
  async ({ output, model, ...input }, context) => {
    const redact = await prepare(context, output, input.recording);
    const { responses, ...recording } = readRecording(input.recording);
    const { agent: derived, warnings } = synthesize(redacted(recording, [], redact), {
      ...input,
      instruction: redact(input.instruction) as string,
    });
    const agent = model ? await phrased(derived, await loadModel({ model })) : derived;
    if (responses) {
      const file = relative(dirname(output), resolve(dirname(input.recording), responses.file));
      agent.responses = { ...responses, file };
    }
    keepEarlier(output, context.warn);
    writeAgent(output, agent);
    return { path: output, agent, warnings };
  },
);
