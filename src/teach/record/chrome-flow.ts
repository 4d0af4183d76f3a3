// Replays a flow from Chrome's Recorder, so that each control can be recorded afresh by its role and name.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Locator, Page } from 'playwright-core';
import * as z from 'zod/mini';
import { messageOf, ShadowError } from '../../error.ts';
import { isWebAddress, MAX_STEPS, text } from '../agent/step.ts';
import { tidy } from '../page/phrases.ts';
import { gone } from '../perform/documents.ts';
import { moved } from '../perform/prepare.ts';
import { readJson } from './json-file.ts';
import { open } from './live.ts';

const TIMEOUT_MS = 5000;
/** A pause after each step, as a person makes, in which its effect arrives. */
const PAUSE_MS = 250;

const timeout = z.optional(z.number().check(z.gte(1), z.lte(30_000)));
const selectors = z.array(z.union([text, z.array(text)])).check(z.minLength(1));
const common = {
  target: z.optional(text),
  frame: z.optional(z.array(z.int())),
  timeout,
  assertedEvents: z.optional(z.array(z.unknown())),
};

const STEP = z.discriminatedUnion('type', [
  z.object({ ...common, type: z.literal('navigate'), url: text }),
  z.object({
    ...common,
    type: z.enum(['click', 'doubleClick', 'hover']),
    selectors,
    button: z.optional(text),
  }),
  z.object({ ...common, type: z.literal('change'), selectors, value: text }),
  z.object({ ...common, type: z.enum(['keyDown', 'keyUp']), key: text }),
  z.object({
    ...common,
    type: z.literal('waitForElement'),
    selectors,
    visible: z.optional(z.boolean()),
    count: z.optional(z.int()),
  }),
  z.object({ ...common, type: z.literal('setViewport'), width: z.int(), height: z.int() }),
  // The last two hold code, which is never run.
  z.object({
    ...common,
    type: z.enum(['scroll', 'emulateNetworkConditions', 'close', 'waitForExpression', 'customStep']),
  }),
]);
type FlowStep = z.infer<typeof STEP>;

const FLOW = z.object({ timeout, steps: z.array(STEP).check(z.maxLength(5 * MAX_STEPS)) });
export type Flow = z.infer<typeof FLOW> & { start: string };

/** With `url`, every address on the flow's first site moves to that one. */
export function readFlow(path: string, url?: string): Flow {
  const flow = readJson(path, FLOW, 'a Chrome Recorder flow');
  const navigations = flow.steps.filter((step) => step.type === 'navigate');
  const [first] = navigations;
  if (!first || !navigations.every((step) => isWebAddress(step.url))) {
    const fault = first ? 'goes to an address that is not http or https' : 'has no navigate step';
    throw new ShadowError(
      'INPUT_INVALID',
      `${path} ${fault}`,
      'record it again, from the first page of the task',
    );
  }
  const from = first.url;
  for (const step of navigations) step.url = moved(step.url, from, url);
  return { ...flow, start: first.url };
}

/** Returns the words that the flow's last step waits for, which are its outcome. */
export async function replayFlow(first: Page, flow: Flow): Promise<string | undefined> {
  let outcome: string | undefined;
  first.context().on('dialog', (dialog) => dialog.accept().catch(gone));
  for (const [index, step] of flow.steps.entries()) {
    try {
      const limit = step.timeout ?? flow.timeout ?? TIMEOUT_MS;
      first.context().setDefaultTimeout(limit);
      outcome = await replayStep(first, step, Date.now() + limit);
    } catch (error) {
      // Playwright's own message may quote what was to be typed.
      const reason =
        error instanceof Unfound || error instanceof ShadowError
          ? error.message
          : /Timeout/.test(messageOf(error))
            ? 'its control did not become usable'
            : 'the browser refused it';
      const hint =
        'check that the site is as it was when the flow was recorded, or use `shadow teach record`';
      throw new ShadowError(
        'NOT_FOUND',
        `step ${index + 1} of the flow (${step.type}) failed: ${reason}`,
        hint,
      );
    }
  }
  return outcome;
}

class Unfound extends Error {}

async function replayStep(first: Page, step: FlowStep, deadline: number): Promise<string | undefined> {
  const pages = (): Page[] => first.context().pages();
  const tabOf = (): Page =>
    step.target && step.target !== 'main'
      ? (pages().find((page) => page.url() === step.target) ?? pages().at(-1) ?? first)
      : first;
  const frameOf = (): Frame | undefined =>
    (step.frame ?? []).reduce<Frame | undefined>(
      (frame, child) => frame?.childFrames()[child],
      tabOf().mainFrame(),
    );
  if (step.type === 'setViewport') await first.setViewportSize({ width: step.width, height: step.height });
  else if (step.type === 'navigate') await open(tabOf(), step.url);
  else if (step.type === 'keyDown') await tabOf().keyboard.down(step.key);
  else if (step.type === 'keyUp') await tabOf().keyboard.up(step.key);
  else if (step.type === 'waitForElement') {
    if (step.visible === false || step.count === 0) return undefined;
    const words = await (await locate(frameOf, step.selectors, deadline, true)).textContent();
    return words && tidy(words).length <= 200 ? tidy(words) : undefined;
  } else if ('selectors' in step) await operate(await locate(frameOf, step.selectors, deadline), step);
  else return undefined;
  await sleep(PAUSE_MS);
  if (step.assertedEvents?.length) await tabOf().waitForLoadState().catch(gone);
  return undefined;
}

async function operate(control: Locator, step: Extract<FlowStep, { selectors: unknown }>): Promise<void> {
  if (step.type === 'change') {
    const isList = await control.evaluate((element) => element.localName === 'select');
    await (isList ? control.selectOption({ value: step.value }) : control.fill(step.value));
  } else if (step.type === 'click')
    await control.click({ button: step.button === 'secondary' ? 'right' : 'left' });
  else await (step.type === 'hover' ? control.hover() : control.dblclick());
}

/** The first alternative with just one visible match. Chrome's replayer races them, so a positional one can win. */
async function locate(
  frameOf: () => Frame | undefined,
  alternatives: (string | string[])[],
  deadline: number,
  mayBeMany = false,
): Promise<Locator> {
  do {
    const frame = frameOf();
    for (const path of frame ? alternatives : []) {
      const root = (frame as Frame).locator(':root');
      const found = [path].flat().reduce(descend, root).filter({ visible: true });
      // An alternative that Playwright cannot parse matches nothing.
      const count = (await found.count().catch(gone)) ?? 0;
      if (count === 1 || (mayBeMany && count > 1)) return found.first();
    }
    await sleep(50);
  } while (Date.now() < deadline);
  throw new Unfound(`not exactly one visible element matches ${[alternatives[0]].flat().join(' > ')}`);
}

const NAMED_ROLES = [
  'button',
  'link',
  'textbox',
  'searchbox',
  'combobox',
  'checkbox',
  'radio',
  'tab',
  'menuitem',
  'option',
];

function descend(scope: Locator, selector: string): Locator {
  const [, prefix, rest = ''] = /^(?:(aria|text|xpath|pierce)\/)?(.*)$/s.exec(selector) ?? [];
  if (prefix === 'text') return scope.getByText(rest);
  if (prefix !== 'aria')
    return scope.locator(
      prefix === 'xpath'
        ? `xpath=${rest.replace(/^\//, 'ancestor-or-self::node()[last()]/')}`
        : `css=${rest}`,
    );
  const [, name = '', role] = /^(.*?)(?:\[role="(\w+)"\])?$/s.exec(rest) ?? [];
  const byRole = (each: string): Locator =>
    scope.getByRole(each as 'button', name ? { name, exact: true } : {});
  return role
    ? byRole(role)
    : NAMED_ROLES.map(byRole).reduce((one, other) => one.or(other), scope.getByLabel(name, { exact: true }));
}
