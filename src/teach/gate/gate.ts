// Tries an agent where it can do no harm: against its recorded responses, or against a test site.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ShadowError } from '../../error.ts';
import type { AgentFile } from '../agent/file.ts';
import { type BrowserOptions, withBrowser } from '../browser/launch.ts';
import { remove, temporaryFolder } from '../browser/leftovers.ts';
import { type Attempt, attempt } from '../run/attempt.ts';
import { egressOf } from '../run/confinement.ts';
import { secretsFor, type Values, valuesFor } from '../run/inputs.ts';
import { restore } from './censor.ts';
import { checkOutcome, checkRows, unmarked } from './checks.ts';
import { Playback, replayResponses } from './replay.ts';
import { type Exchange, readResponses } from './responses.ts';

export interface GateOptions extends BrowserOptions {
  url?: string;
  set: Values;
  timeout?: number;
  screenshot: string;
}

/** Recorded responses accept any secret, and this one passes a form's usual checks. */
const STAND_IN = 'Stand-in-4-secret!';

export async function tryAgent(file: AgentFile, options: GateOptions): Promise<Attempt> {
  const { agent } = file;
  const { url, timeout, screenshot } = options;
  checkOutcome(agent);
  checkRows(agent);
  const secrets = url
    ? secretsFor(agent)
    : Object.fromEntries(agent.secrets.map((name) => [name, process.env[name] || STAND_IN]));
  const examples = Object.entries(agent.parameters).flatMap(([name, { example }]) =>
    Object.hasOwn(options.set, name) ? [] : example,
  );
  const playback = url
    ? undefined
    : new Playback(restore(responsesOf(file), secrets), examples, Object.values(options.set));
  const allows = playback ? () => false : egressOf(agent, url);
  const writers = new Set(agent.steps.flatMap(({ effect }, at) => (effect?.writes ? at : [])));
  const folder = temporaryFolder();
  try {
    const values = valuesFor(agent, { ...standInFiles(file, folder), ...options.set });
    const tried = await withBrowser(options, async (browser) => {
      if (playback) await replayResponses(browser, playback);
      const onWrite = (at: number): void => void writers.add(at);
      return attempt(browser, agent, {
        url,
        values,
        secrets,
        timeout,
        allows,
        screenshot,
        onWrite,
        isReplay: !url,
      });
    });
    const [stray, unsent] = [playback?.strays[0], playback?.unsent()];
    const reason =
      playback?.misplaced ??
      tried.reason ??
      [...writers].map((at) => unmarked(agent, at)).find(Boolean) ??
      (unsent && `"${unsent}" was never submitted, as it was in the demonstration`);
    return reason ? { ...tried, reason: stray ? `${reason}; ${stray}` : reason } : tried;
  } finally {
    remove(folder);
  }
}

function responsesOf({ agent, path }: AgentFile): Exchange[] {
  if (agent.responses) return readResponses(path, agent.responses);
  throw new ShadowError(
    'USAGE',
    `the recording of ${agent.name} holds no responses to replay`,
    'name a test site with --url; the task is really done there',
  );
}

/** A recording has only the name of a file that was uploaded. */
function standInFiles({ agent }: AgentFile, folder: string): Values {
  const files = Object.entries(agent.parameters).filter(([, { file }]) => file);
  return Object.fromEntries(
    files.map(([name, { example }]) => {
      const path = join(folder, basename(example) || name);
      writeFileSync(path, 'A stand-in from `shadow teach gate`.\n');
      return [name, path];
    }),
  );
}
