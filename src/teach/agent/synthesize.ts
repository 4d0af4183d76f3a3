// Turns a recording into an agent. The same recording and options always give the same agent.
import { hash } from 'node:crypto';
import { ShadowError } from '../../error.ts';
import { asString } from '../../json.ts';
import { stepsOf } from '../record/file.ts';
import type { Demonstrated, Recording } from '../record/recording.ts';
import { AGENT_FORMAT, type Agent, type Step } from './agent.ts';
import { withChoices } from './choices.ts';
import { bannersIn, commitsIn, queryFor, searchesIn, signingIn } from './commits.ts';
import { countsSuggestions, essential, stumblesIn, withPagers } from './detours.ts';
import { Effects } from './effects.ts';
import { hostsOf } from './egress.ts';
import { machineOf } from './machine.ts';
import { anyNumbers, Parameters } from './parameters.ts';
import { REDACTED } from './scrub.ts';
import { boundTarget, doubtsAboutRow } from './targets.ts';
import { literal, mapStrings, parametersIn } from './template.ts';
import { slugOf, stepInWords } from './wording.ts';

export interface SynthesisOptions {
  instruction: string;
  name?: string;
  /** The demonstrated value of each parameter. */
  parameters?: Record<string, string>;
  outcome?: string;
}

export interface Synthesis {
  agent: Agent;
  /** What a person should look at before the gate. */
  warnings: string[];
}

export function synthesize(recording: Recording, options: SynthesisOptions): Synthesis {
  const { instruction } = options;
  const all = stepsOf(recording);
  checkRepeatable(all);
  const start = all[0]?.action === 'navigate' ? all.shift() : undefined;
  const stumbles = stumblesIn(all);
  const shown = withChoices(withPagers(essential(all, stumbles)), Object.values(options.parameters ?? {}));
  if (shown.length === 0)
    throw new ShadowError('INPUT_INVALID', 'the recording has no steps', 'record the task again');

  const signIn = signingIn(shown);
  const hasTask = !signIn.has(shown.at(-1) as Demonstrated);
  const slots = parametersIn(instruction);
  const parameters = new Parameters(
    shown,
    options.parameters ?? {},
    slots,
    hasTask ? signIn : new Set(),
    (step) => queryFor(shown, step),
  );
  const { allowed, others } = hostsOf(recording);
  const writes = ({ effect }: Demonstrated): boolean =>
    effect?.writes?.some((host) => allowed.includes(host)) === true;
  const banners = bannersIn(shown);
  const noise = [
    ...[...banners].flatMap(({ effect }) => effect?.hides ?? []),
    ...[...stumbles.keys()].flatMap(({ effect }) => effect?.shows ?? []),
  ];
  const effects = new Effects(shown, parameters, noise);
  const commits = commitsIn(
    shown.filter((step) => !banners.has(step)),
    signIn,
    { writes, echoes: (step) => effects.echoes(step) },
  );

  const url = parameters.address(start?.url ?? recording.site);
  const steps = shown.map(
    (step, at): Step => ({
      ...bound(step, parameters, shown[at + 1]),
      commit: commits.has(step) || undefined,
      repeatable: (writes(step) && !commits.has(step)) || undefined,
      banner: banners.has(step) || undefined,
      // A banner that stays is found by the step that it blocks.
      effect:
        banners.has(step) && !step.effect?.loads
          ? undefined
          : effects.of(step, writes(step), commits.has(step)),
    }),
  );
  const declared = parameters.declared();
  const stated = options.outcome ?? recording.outcome;
  const isPointed = recording.events.some(
    ({ type, payload }) => type.endsWith('.page.outcome') && payload.text === stated,
  );
  const outcome = !stated
    ? (effects.outcome(commits) ?? lastTitle(recording))
    : isPointed
      ? effects.generalised(stated)
      : statedOutcome(stated, parameters);
  const name = options.name ?? nameFor(instruction);
  const agent: Agent = {
    format: AGENT_FORMAT,
    name,
    goal: instruction,
    prompt: instruction,
    url,
    parameters: declared,
    secrets: [...new Set(steps.flatMap(({ secret }) => secret ?? []))],
    steps,
    invariants: { outcome, egress: allowed },
    machine: machineOf(steps),
    review: [start, ...shown].flatMap((step, at) => (step?.intent ? { step: at, why: step.intent } : [])),
    responses: recording.responses,
  };
  const searches = searchesIn(shown);
  const warnings = [
    ...slots
      .filter((slot) => !parameters.has(slot))
      .map((slot) => `{${slot}} is not a parameter: name its value with --param ${slot}=VALUE`),
    ...(url.includes(REDACTED) ? ['the address held a secret: correct url'] : []),
    ...shown.flatMap((step, at) =>
      [
        ...doubtsAbout(step, steps[at] as Step, searches.has(step)),
        ...doubtsAboutRow(step, steps[at] as Step),
      ].map((doubt) => `step ${at + 1}, ${stepInWords(step)}: ${doubt}`),
    ),
    ...(stated
      ? []
      : [
          outcome
            ? 'the outcome is a guess: check it, or give --outcome'
            : 'there is no outcome, which the gate needs: give --outcome',
        ]),
    ...(others.length > 0
      ? [`not in invariants.egress, as they belong to other sites: ${others.join(', ')}`]
      : []),
  ];
  return { agent, warnings };
}

/** An agent without that part would do another task, and might still reach the outcome. */
function checkRepeatable(steps: Demonstrated[]): void {
  const counted = steps.findIndex((_, at) => countsSuggestions(steps, at));
  if (counted >= 0)
    throw new ShadowError(
      'REFUSED',
      `at step ${counted + 1} of the recording you chose a suggestion by its place, which another value would change`,
      'record the task again, and click the suggestion',
    );
  const at = steps.findIndex(({ lost }) => lost);
  if (at < 0) return;
  throw new ShadowError(
    'REFUSED',
    `at step ${at + 1} of the recording you ${steps[at]?.lost}, which an agent cannot repeat`,
    'record the task another way or, if that was no part of it, remove `lost` from the step in the file',
  );
}

function bound(step: Demonstrated, parameters: Parameters, next?: Demonstrated): Step {
  const { action, url, secret, key, as, tab, dialogs } = step;
  const bind = (text: string): string => parameters.textAt(step, text);
  const target = step.target && boundTarget(step, step.target, parameters, next);
  const holding = parameters.heldAt(step);
  return {
    action,
    tab,
    target: target && holding ? { ...target, holding } : target,
    pager: step.pager && mapStrings(step.pager, literal),
    url: url && parameters.address(url),
    value: parameters.entryAt(step),
    secret,
    key,
    as,
    dialogs: dialogs?.map(({ message, accept, value }) => ({
      message: anyNumbers(bind(message)),
      accept,
      value: value && bind(value),
    })),
  };
}

/** What was typed as `--outcome` may name parameters itself. */
function statedOutcome(text: string, parameters: Parameters): string {
  return text
    .split(/(\{[^{}]+\})/)
    .map((part) =>
      part === '{#}' || (part[0] === '{' && parameters.has(part.slice(1, -1)))
        ? part
        : parameters.outcome(part),
    )
    .join('');
}

/** All that zu-shadow keeps of the last page. */
function lastTitle({ events }: Recording): string | undefined {
  const last = events.findLast(({ type }) => /\.(page\.loaded|user\.(?!scroll)\w+)$/.test(type));
  return literal(asString(last?.payload.title) ?? '') || undefined;
}

function nameFor(instruction: string): string {
  const name = slugOf(instruction.replace(/\{[^{}]*\}/g, ' '))
    .normalize('NFKD')
    .replace(/[^a-z0-9_]/g, '')
    .replace(/^[^a-z]+/, '');
  // A job goes by the name, so two tasks must not share one.
  return name || `agent_${hash('sha256', instruction).slice(0, 6)}`;
}

function doubtsAbout(
  { matches, held, effect }: Demonstrated,
  { target, url, repeatable }: Step,
  isSearch: boolean,
): string[] {
  if (JSON.stringify([target, url]).includes(REDACTED))
    return ['its target held a secret, so it will not be found'];
  if (matches !== undefined) return ['nothing tells this control from others, so a run will stop here'];
  if (held)
    return [
      target?.holding
        ? 'you added to what the field held, so a run stops where it holds anything else'
        : 'you added to what the field held, but a run replaces all of it',
    ];
  const isDay = (text = ''): boolean => /^\d\d?$/.test(text);
  if (isDay(target?.name) && (effect?.hides?.filter(isDay).length ?? 0) > 20)
    return ['it takes that day of whichever month the calendar shows; to give each run its date, type it'];
  return repeatable && isSearch
    ? ['it is taken for a search; if it costs or saves anything, put `commit` in the place of `repeatable`']
    : [];
}
