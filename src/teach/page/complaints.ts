// What a page marks as an error, in whatever language it says so, and notices that refuse in English.
import { nameOf } from './names.ts';
import { anyOf } from './phrases.ts';
import { isDrawn, textOf } from './tree.ts';

const NOTICES = '[role=alert],[class*=alert i],[class*=warning i],[class*=flash i]';
const MAY_COMPLAIN = `[class*=error i],[class*=invalid],[aria-invalid=true],${NOTICES}`;
/** A notice may come with a success too, so only its words make it a complaint. */
const REFUSAL = anyOf(
  'already (?:exists?|(?:been )?(?:taken|added|registered)|in use)',
  "(?:not|\\w+n['’]t) (?:be |been )?(?:saved|created|added|updated)",
);
const MARK = /(?:^|[-_\s])(?:errors?(?:list|note|message)?|invalid|alert-danger)(?:$|[-_\s])/i;
/** These are styled as errors for other reasons: a Delete button, a record's status, a whole form. */
const OTHERS = 'html,body,a,button,:has(input,select,textarea,button:not([class*=close]))';

export function complaints(): string[] {
  return Array.from(document.querySelectorAll(MAY_COMPLAIN)).flatMap((element) => {
    if (!isDrawn(element)) return [];
    if (element.ariaInvalid === 'true') return `${nameOf(element)} is invalid`;
    const isMarked =
      MARK.test(element.classList.value) || (element.matches(NOTICES) && REFUSAL.test(textOf(element)));
    const isMessage = isMarked && !element.matches(OTHERS);
    const isRecord = element.closest('table:has(th)') && !element.closest('form');
    return (isMessage && !isRecord && textOf(element).slice(0, 200)) || [];
  });
}
