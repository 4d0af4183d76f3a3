// Which steps may change something that cannot be taken back. In doubt, a step is taken for one.
import { anyOf, onlySearches } from '../page/phrases.ts';
import type { Demonstrated } from '../record/recording.ts';
import { isPick, suggests } from './choices.ts';
import { announcesSuccess } from './effects.ts';
import { titleOf } from './wording.ts';

const SIGNS_IN = anyOf(
  '(?:log|sign) ?(?:in|on)|anmelden|einloggen|se connecter|connexion|iniciar sesión|accedi|inloggen|войти|ログイン|登录',
);
const SIGNS_UP = anyOf(
  String.raw`sign ?up|regist\p{L}+|create|change|update|set|ändern|créer|crear|登録|注册`,
);
/** A link usually only leads to a form, but one with such a name may act at once. */
const DESTROYS =
  /^(?:delete|remove|clear|approve|reject|archive|unsubscribe|revoke|supprimer|eliminar?|borrar|excluir)\b|(?:löschen|entfernen|freigeben|verwijderen|削除)$|^(?:удалить|删除)/i;
const SUBMITS =
  /^(?:save|submit|send|confirm|pay|buy|place|book|publish|post|enregistrer|envoyer|guardar|enviar|salvar?)\b|(?:speichern|senden|opslaan)$|^(?:сохранить|отправить|保存|送信|提交)/i;

const isPress = ({ action, key }: Demonstrated): boolean =>
  action === 'click' || key?.endsWith('Enter') === true;
const nameOf = ({ target }: Demonstrated): string => target?.name ?? '';
const hasEffect = (step: Demonstrated): boolean =>
  step.kind === 'submit' || Boolean(step.effect?.url ?? step.effect?.writes);

/** From the user's name to the press that sends the password, and any one-time code after it. */
export function signingIn(steps: Demonstrated[]): Set<Demonstrated> {
  const typed = steps.filter(({ action }) => action === 'type');
  const sendOf = (step: Demonstrated): Demonstrated | undefined => {
    const presses = steps.slice(steps.indexOf(step), steps.indexOf(step) + 4).filter(isPress);
    return presses.find(hasEffect) ?? presses[0];
  };
  const found = typed.flatMap((password, at) => {
    const [user, next, send] = [typed[at - 1], typed[at + 1], sendOf(password)];
    if (password.kind !== 'password' || !send || (next && steps.indexOf(next) < steps.indexOf(send)))
      return [];
    const hasUser =
      user && steps.indexOf(password) - steps.indexOf(user) <= 3 && (!user.secret || !user.kind);
    const namesTask = [SIGNS_UP, DESTROYS, /^(?:save|confirm|pay)\b/i].some((words) =>
      words.test(nameOf(send)),
    );
    const opensTask = at === 1 && hasUser && send !== steps.at(-1) && !namesTask;
    if (!opensTask && !SIGNS_IN.test(nameOf(send))) return [];
    const isCodeNext = next?.kind === 'code' && steps.indexOf(next) === steps.indexOf(send) + 1;
    const end = (isCodeNext && sendOf(next) !== steps.at(-1) && sendOf(next)) || send;
    return steps.slice(steps.indexOf(hasUser ? user : password), steps.indexOf(end) + 1);
  });
  return new Set(found);
}

/** Clicks that put away what no step had asked for, unless such a click may be the task itself. */
export function bannersIn(steps: Demonstrated[]): Set<Demonstrated> {
  const isBanner = ({ kind, target, dialogs, effect = {} }: Demonstrated, at: number): boolean => {
    const { hides = [], shows, writes } = effect;
    if (kind !== 'banner' || target?.row || dialogs || at === steps.length - 1) return false;
    if (/cookie/i.test(hides.join())) return true;
    const opens = ({ action, effect }: Demonstrated): boolean =>
      action !== 'type' && !effect?.loads && hides.some((line) => effect?.shows?.includes(line));
    // A site may note that its banner was closed. It also notes that a ticket was.
    const isAside = !writes || (!shows && steps.slice(at + 1).some((later) => later.effect?.writes));
    return isAside && !steps.slice(0, at).some(opens);
  };
  return new Set(steps.filter(isBanner));
}

/** Steps that the page calls a search, and that ask no question and announce no change. Many are sent by POST. */
export function searchesIn(steps: Demonstrated[]): Set<Demonstrated> {
  const isSearch = (step: Demonstrated, at: number): boolean => {
    const { action, kind, dialogs, effect } = step;
    if (dialogs || effect?.shows?.some(announcesSuccess)) return false;
    if (kind) return kind === 'search';
    if (action === 'click')
      return (
        !isPick(step) && step.target?.role === 'button' && !step.target.row && onlySearches(nameOf(step))
      );
    const typing = step.key === 'Enter' && !step.target ? steps[at - 1] : step;
    if (typing?.action !== 'type' || !typing.target) return false;
    const [next, { role }] = [steps.slice(at + 1).find((each) => each.action !== 'hover'), typing.target];
    // Typing in a list asks for suggestions, but Enter chooses one.
    if (next?.action === 'click' && isPick(next) && suggests(step, `${next.value}`)) return true;
    if (role === 'combobox') return false;
    return role === 'searchbox' || onlySearches(titleOf(typing.target) ?? '');
  };
  return new Set(steps.filter(isSearch));
}

/** What was typed to narrow a list, if this step is the first in that list. */
export function queryFor(steps: Demonstrated[], step: Demonstrated): Demonstrated[] {
  const before = steps.slice(0, steps.indexOf(step)).filter(({ action }) => action !== 'hover');
  const last = before.at(-1);
  if (!last || !step.cells?.length || isPick(step)) return [];
  const asks = last.action === 'type' ? last.effect?.hides : last.kind === 'submit' && !last.effect?.writes;
  if (!asks && !searchesIn(steps).has(last)) return [];
  const start = before.findLastIndex((each) => each !== last && isPress(each) && !isPick(each));
  return before.slice(start + 1).filter(({ action }) => action === 'type');
}

export interface Evidence {
  /** Whether the step sent the site a request other than a read. */
  writes(step: Demonstrated): boolean;
  /** Whether what had just been typed appeared on the page. */
  echoes(step: Demonstrated): boolean;
}

export function commitsIn(
  steps: Demonstrated[],
  signIn: Set<Demonstrated>,
  { writes, echoes }: Evidence,
): Set<Demonstrated> {
  const searches = searchesIn(steps);
  const task = steps.filter((step) => !signIn.has(step) && !searches.has(step));
  // Without such requests the page keeps its own data, or changes it by a GET.
  const isQuiet = !task.some(writes);
  const found = task.filter((step) => {
    if (writes(step)) return true;
    if (!(isPress(step) || step.key === 'Tab')) return false;
    if (step.kind === 'submit' && (isQuiet || !step.effect?.loads)) return true;
    if (DESTROYS.test(nameOf(step)) || (step.target?.role === 'button' && SUBMITS.test(nameOf(step))))
      return true;
    return step.dialogs?.some(({ accept }) => accept) || (isQuiet && !step.effect?.loads && echoes(step));
  });
  const last = steps.findLast((step) =>
    /^(click|double_click|press|check|uncheck|select|upload)$/.test(step.action),
  );
  const onlyReads = last?.target?.role === 'link' && task.at(-1)?.action === 'collect';
  return new Set(found.length > 0 || !last || !task.includes(last) || onlyReads ? found : [last]);
}
