// What a page marks as an error, in whatever language it says so.
import { nameOf } from './names.ts';
import { isDrawn, textOf } from './tree.ts';

const MAY_COMPLAIN = '[class*=error i],[class*=invalid],.alert-danger,[aria-invalid=true]';
const MARK = /(?:^|[-_\s])(?:errors?(?:list|note|message)?|invalid|alert-danger)(?:$|[-_\s])/i;
/** These are styled as errors for other reasons: a Delete button, a record's status, a whole form. */
const OTHERS = 'html,body,a,button,:has(input,select,textarea,button:not([class*=close]))';

export function complaints(): string[] {
  return Array.from(document.querySelectorAll(MAY_COMPLAIN)).flatMap((element) => {
    if (!isDrawn(element)) return [];
    if (element.ariaInvalid === 'true') return `${nameOf(element)} is invalid`;
    const isMessage = MARK.test(element.classList.value) && !element.matches(OTHERS);
    const isRecord = element.closest('table:has(th)') && !element.closest('form');
    return (isMessage && !isRecord && textOf(element).slice(0, 200)) || [];
  });
}
