// Turns a person's input into steps. It describes each control before the page's own handlers can change it.
import type { Demonstrated } from '../record/recording.ts';
import { complaints } from './complaints.ts';
import { closesBanner } from './covers.ts';
import { describe, describeValue, meantBy, offeredBy } from './describe.ts';
import { noteDrawn, noteHover, takeHovers } from './hovers.ts';
import { type Pointing, type Snapshot, send } from './messages.ts';
import {
  contentOf,
  controlRole,
  faceOf,
  hasText,
  isChecked,
  isEditable,
  isWording,
  nameOf,
  readingOf,
  TOGGLES,
  wordsOf,
} from './names.ts';
import { Overlay, point } from './overlay.ts';
import { onlySearches, surplus, tidy } from './phrases.ts';
import { notePasswords, secrecyOf } from './secrets.ts';
import { ancestry, elementsIn, isDrawn, linesIn, pageLines } from './tree.ts';

const NATIVE_TOGGLE = 'input[type=checkbox],input[type=radio]';
const EDITING_KEY =
  /^(?:.*(?:Left|Right|Home|End|Backspace|Delete|Insert)|(?:Control|Meta)\+(?:Shift\+)?[acvxyz])$/i;

const DRAG_PIXELS = 40;

const ids = new WeakMap<Element, string>();
/** What each field held before it was first typed in. Empty once all of that has been typed over. */
const formers = new WeakMap<Element, string>();
let overlay: Overlay | undefined;
let pointing: Pointing = { at: 'nothing' };
/** The field being filled, and the element of the last step. */
let filling: Element | undefined;
let last: Element | undefined;
/** Whether the last press was the person's pointing, and whether it opened a file chooser. */
let isSwallowing = false;
let opensChooser = false;
let lastInput: Event | undefined;
/** The press with which a drag may begin. */
let grip: PointerEvent | undefined;

function idOf(element: Element): string {
  if (!ids.has(element)) ids.set(element, String(Math.random()));
  return ids.get(element) as string;
}

export function snapshot(): Snapshot {
  notePasswords();
  return {
    document: performance.timeOrigin,
    url: location.href,
    lines: pageLines(),
    complaints: complaints(),
  };
}

function report(element: Element, step: Demonstrated, before = snapshot()): void {
  const { triggers, opened } = takeHovers(element);
  // What a hover opened is no effect of the step before it.
  const shut = { ...before, lines: surplus(before.lines, opened) };
  for (const trigger of triggers)
    send({
      is: 'step',
      step: { action: 'hover', ...describe(trigger) },
      element: idOf(trigger),
      before: shut,
    });
  send({ is: 'step', step, element: idOf(element), before, opensChooser });
  [filling, last, opensChooser] = [undefined, element, false];
}

function sendValue(): void {
  if (!filling?.isConnected) return;
  const held = formers.get(filling) || undefined;
  send({ is: 'value', element: idOf(filling), value: contentOf(filling), held });
}

function noteFormer(field: Element): void {
  const content = tidy(contentOf(field));
  if (!content || content === tidy(String(getSelection()))) formers.set(field, '');
  else if (!formers.has(field)) formers.set(field, content);
}

/** Selecting words, and moving a slider or a scroll bar, need no step of their own. */
function onRelease(_hit: Element, { clientX, clientY }: PointerEvent): void {
  const isFar = grip && Math.hypot(clientX - grip.clientX, clientY - grip.clientY) > DRAG_PIXELS;
  if (isFar && getSelection()?.isCollapsed !== false) send({ is: 'lost', text: 'dragged or drew something' });
  grip = undefined;
}

function onPress(hit: Element, event: PointerEvent): void {
  const { button, offsetX, offsetY } = event;
  const isOnBar = hit.clientWidth > 0 && (offsetX > hit.clientWidth || offsetY > hit.clientHeight);
  grip = button > 0 || isOnBar || hit.matches('html,input,textarea,select,option') ? undefined : event;
  const element = meantBy(hit);
  // A click on empty space matters only as the way to leave a field.
  if (!element && filling) report(filling, { action: 'press', key: 'Tab' });
  if (!element || element.matches(`select,${NATIVE_TOGGLE}`)) return;
  const role = controlRole(element) ?? '';
  const toggle = isChecked(element) && !role.endsWith('radio') ? 'uncheck' : 'check';
  const action = button === 2 ? 'right_click' : TOGGLES.includes(role) ? toggle : 'click';
  report(element, { action, ...describe(element), kind: closesBanner(element) ? 'banner' : undefined });
}

/** A label's click and the space bar both arrive here, as one click on the box. */
function onClick(hit: Element): void {
  if (hit.matches(NATIVE_TOGGLE))
    report(hit, { action: isChecked(hit) ? 'check' : 'uncheck', ...describe(hit) });
}

function onInput(hit: Element, { type, inputType }: InputEvent): void {
  // Enter in a one-line field announces a line break that never comes.
  if (inputType === 'insertLineBreak' && hit.matches('input')) return;
  if (hit.matches('input[type=file]')) {
    const [file] = Array.from((hit as HTMLInputElement).files ?? []);
    if (file) report(hit, { action: 'upload', ...describe(hit), value: file.name });
    return;
  }
  const field = hit.matches('select') ? hit : ancestry(hit).find(isEditable);
  if (!field && inputType && type === 'input')
    send({ is: 'lost', text: 'typed in a field that the page keeps to itself' });
  if (!field) return;
  if (type === 'beforeinput') noteFormer(field);
  if (field !== filling) {
    const before = snapshot();
    const action = field.matches('select') ? 'select' : 'type';
    report(
      field,
      { action, ...describe(field), kind: action === 'type' ? secrecyOf(field) : undefined },
      before,
    );
    filling = field;
  }
  if (type === 'input') sendValue();
  // An editor that keeps its own model cancels `beforeinput`, and a mask fills in the rest after `input`.
  const size = (): number => contentOf(field).replace(/[^\p{L}\p{N}]/gu, '').length;
  const least = !field.matches('input,textarea') ? 0 : type === 'input' ? Math.max(1, size()) : Infinity;
  setTimeout(() => field === filling && size() >= least && sendValue());
}

function onKey(hit: Element, event: KeyboardEvent): void {
  const held = ['Control', 'Alt', 'Meta', 'Shift'].filter((modifier) => event.getModifierState(modifier));
  const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
  const name = event.key === ' ' ? 'Space' : event.key;
  const key = [...held, name].join('+');
  const field = ancestry(hit).find(isEditable);
  const isNamed = /^(?:Enter|Escape|Tab|Space|Delete|Backspace|Arrow\w+|F2)$/.test(name);
  if (event.isComposing || !(isNamed || (isShortcut && /^\w$/.test(name)))) return;
  if (field && (name === 'Space' || EDITING_KEY.test(key))) return;
  if (
    hit.matches(`select,${NATIVE_TOGGLE},[type^=date],[type=time],[type=number],[type=range]`) &&
    name !== 'Enter'
  )
    return;
  if (hit.matches('select') || (field && !field.matches('input') && name.startsWith('Arrow'))) return;
  if (choosesBy(key, hit, event)) return;
  const element = field ?? hit;
  if (field && !field.matches('input,textarea')) sendValue();
  const isAimed = element !== last && controlRole(element) !== undefined;
  const [step, before] = [{ action: 'press', key, ...(isAimed && describe(element)) } as const, snapshot()];
  // In a field of several lines Enter is typing, unless the page takes it for something other than a new line.
  if (field && !field.matches('input') && name === 'Enter' && !isShortcut) {
    const parts = elementsIn(field).length;
    const hasGrown = (): boolean => elementsIn(field).length > parts && contentOf(field) !== '';
    setTimeout(() => event.defaultPrevented && !hasGrown() && report(element, step, before));
  } else report(element, step, before);
}

/** In another run the same keys would choose another item of a list, so it is recorded as a click on its words. */
function choosesBy(key: string, hit: Element, event: KeyboardEvent): boolean {
  const offered = offeredBy(hit);
  if (/^Arrow(?:Up|Down)$/.test(key))
    return Boolean(offered) || (isEditable(hit) && hit.ariaExpanded === 'true');
  if (!offered || !(key === 'Enter' || (key === 'Tab' && isEditable(hit)))) return false;
  const [click, words, before] = [
    { action: 'click', ...describe(offered) } as const,
    faceOf(offered),
    snapshot(),
  ];
  if (key === 'Enter') report(offered, click, before);
  // Some lists take their marked item as they are left, and others keep what was typed.
  else
    setTimeout(() =>
      event.defaultPrevented || contentOf(hit) === words
        ? report(offered, click, before)
        : report(hit, { action: 'press', key }, before),
    );
  return true;
}

/** A form that saves may have a search field too, as in a list that the page draws. Its button tells them apart. */
function onSubmit(form: Element, { submitter }: SubmitEvent): void {
  const name = submitter ? nameOf(submitter) : '';
  const isMarked = form.matches(
    '[role=search],search *,[role=search] *,:has(:is([type=search],[name=q]):not([aria-autocomplete]))',
  );
  const saysNoMore = form.matches('[method=get i]') || /^(?:\P{L}*|go|ok|show)$/iu.test(name);
  send({ is: 'submit', kind: onlySearches(name) || (isMarked && saysNoMore) ? 'search' : 'submit' });
}

function onPointed(hit: Element): void {
  const words = ancestry(hit).slice(0, 3).find(isWording);
  if (pointing.at === 'outcome') {
    const text = words && hasText(hit) ? wordsOf(words) : (linesIn(hit)[0] ?? '');
    if (text) send({ is: 'outcome', text });
  } else if (pointing.at === 'value') {
    const element = hasText(hit) || hit.matches('input,textarea,select') ? hit : (meantBy(hit) ?? hit);
    report(element, {
      action: 'collect',
      as: pointing.as,
      reading: readingOf(element).text,
      ...describeValue(element),
    });
  }
  setPointing({ at: 'nothing' });
  point(pointing);
}

export function setPointing(next: Pointing): void {
  pointing = next;
  overlay?.show(next);
}

/** Whether the event was meant for the recorder, in which case the page never sees it. */
function isForRecorder(hit: Element, event: Event): boolean {
  if (event instanceof KeyboardEvent) {
    const command =
      event.altKey && event.shiftKey ? overlay?.commands[event.code.replace('Key', '')] : undefined;
    const cancels = event.key === 'Escape' && pointing.at !== 'nothing';
    if (cancels) point({ at: 'nothing' });
    command?.[1]();
    return cancels || command !== undefined;
  }
  if (event.type === 'pointerdown') isSwallowing = pointing.at !== 'nothing';
  if (event.type === 'pointerdown' && isSwallowing) onPointed(hit);
  return (
    isSwallowing &&
    event instanceof MouseEvent &&
    event.type !== 'mousemove' &&
    (event.type !== 'click' || event.detail > 0)
  );
}

/** `isDriven`: a program gives the input, and it fills lists, dates and files with synthetic events. */
export function watch(isDriven: boolean): void {
  if (window === top) overlay ??= new Overlay();
  const handlers: Record<string, (hit: Element, event: never) => void> = {
    pointerdown: onPress,
    pointerup: onRelease,
    drop: () => send({ is: 'lost', text: 'dragged something' }),
    click: onClick,
    dblclick: () => send({ is: 'double' }),
    beforeinput: onInput,
    input: onInput,
    keydown: onKey,
    submit: onSubmit,
    // Not `mouseover`, which also comes when a page is drawn under a resting pointer.
    mousemove: noteHover,
  };
  const listen = (event: Event): void => {
    const [hit] = event.composedPath();
    if (!(hit instanceof Element) || hit === overlay?.host) return;
    if (event.type === 'click' && hit.matches('input[type=file]')) opensChooser = true;
    if (!event.isTrusted) {
      const isFilled =
        hit.matches('[type=file]') ||
        (isDrawn(hit) &&
          hit.matches('select,[type^=date],[type=time],[type=month],[type=week],[type=color],[type=range]'));
      // What comes while real input is being handled is the page's own doing.
      if (isDriven && event.type === 'input' && isFilled && !lastInput?.eventPhase)
        onInput(hit, event as InputEvent);
    } else if (isForRecorder(hit, event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      handlers[event.type]?.(hit, event as never);
      lastInput = event;
    }
  };
  // Opening a document for writing removes its listeners, so each round adds them again.
  const arm = (): void => {
    for (const type of [...Object.keys(handlers), 'mousedown', 'mouseup', 'change'])
      addEventListener(type, listen, true);
  };
  let sent = '';
  const look = (): void => {
    arm();
    overlay?.mount();
    noteDrawn();
    const now = snapshot();
    if (JSON.stringify(now) !== sent) send({ is: 'snapshot', snapshot: now });
    sent = JSON.stringify(now);
  };
  const keepLooking = (): void => {
    const start = performance.now();
    look();
    setTimeout(keepLooking, Math.max(50, 10 * (performance.now() - start)));
  };
  addEventListener('DOMContentLoaded', look);
  keepLooking();
}
