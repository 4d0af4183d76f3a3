// What lies over a page. A cookie notice is the one thing that a run answers without having been shown it.
import { controlRole, isEditable, nameOf, PRESSED } from './names.ts';
import { ancestry, elementAt, elementsIn, isDrawn, linesIn, textOf } from './tree.ts';

const SAYS_COOKIES =
  /\b(?:(?:we|site|website|page)\b[^.]{0,40} uses?|verwende[nt]|nutz(?:en|t)|utili[sz](?:e|ons|a|amos|ziamo)|usamos|gebruik(?:en|t))\b[^.]{0,60}\bcookies?\b/i;
/** The answers to a notice, from the one that agrees to least. */
const ANSWERS = [
  /^(?:(?:reject|decline|deny|refuse)(?: all| optional)?|(?:accept |use )?(?:only )?(?:necessary|essential))(?: cookies)?(?: only)?$/i,
  /^(?:close|dismiss|[×✕x])$/i,
  /^(?:(?:accept|allow)(?: all)?(?: cookies)?|(?:I )?agree|ok|got it)[.!]?$/i,
];
const SHUTS =
  /^(?:close(?: (?:banner|dialog|this \w+))?|dismiss\b.*|[×✕✖x]|got it|no,? thanks|not now|(?:maybe )?later|schlie(?:ß|ss)en|fermer|cerrar|chiudi|fechar|sluiten|закрыть|閉じる|关闭)[.!]?$/i;
const BANNER =
  '[role=alert],[role=status],[class*=banner i],[class*=alert i],[class*=notice i],[class*=promo i],[class*=announce i]';
/** More than this is a page that mentions cookies, not a notice. */
const [MAX_CONTROLS, MAX_LENGTH] = [8, 1500];

const floats = (element: Element): boolean =>
  element.matches('dialog,[role$=dialog]') || /^(fixed|sticky)$/.test(getComputedStyle(element).position);

function isInNotice(button: Element): boolean {
  const chain = ancestry(button).slice(1);
  const notice = chain.find((holder) => /cookie/i.test(textOf(holder).replace(textOf(button), '')));
  if (!notice || !ancestry(notice).some(floats)) return false;
  const [text, controls] = [
    textOf(notice),
    elementsIn(notice).filter((at) => controlRole(at) && isDrawn(at)),
  ];
  const isMarked = ancestry(notice).some(
    (at) => !at.matches('html,body') && /cookie.?(?:b[ao]|con|not)|consent/i.test(`${at.id} ${at.className}`),
  );
  const isSmall = text.length <= MAX_LENGTH && controls.length <= MAX_CONTROLS && !controls.some(isEditable);
  return isSmall && (isMarked || SAYS_COOKIES.test(text));
}

/** Whether all that the control does is to put away a notice or a banner. */
export function closesBanner(control: Element): boolean {
  if (isEditable(control) || controlRole(control)?.match(/box|radio|switch/)) return false;
  const name = nameOf(control);
  const holders = ancestry(control).filter((at) => !at.matches('html,body'));
  if (!holders.some(floats) && !holders.slice(1, 5).some((at) => at.matches(BANNER))) return false;
  const isShut = SHUTS.test(name) || (!name && /close|dismiss/i.test(control.outerHTML));
  return isShut || (isInNotice(control) && control.matches(':not(a[href^="/"],a[href^=http])'));
}

const answered = new WeakSet<Element>();

export function dismissCookieNotice(): void {
  const buttons = elementsIn().filter((at) => PRESSED.includes(controlRole(at) ?? '') && isDrawn(at));
  const [button] = ANSWERS.flatMap((answer) =>
    buttons.filter((at) => answer.test(nameOf(at)) && isInNotice(at)),
  );
  if (!button || answered.has(button)) return;
  answered.add(button);
  (button as HTMLElement).click();
}

/** In words, for the person who is told that it is in the way. */
export function coverOf(element: Element): string {
  const { left, top, width, height } = element.getBoundingClientRect();
  const hit = elementAt(left + width / 2, top + height / 2);
  const [words] = linesIn((hit && ancestry(hit).find(floats)) ?? null);
  return words ? `"${words.slice(0, 80)}"` : 'something';
}
