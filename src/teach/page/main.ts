// The script that runs in every document, in a world of its own that the page's scripts cannot reach.
import { aim, current, settledListing } from './aim.ts';
import { confirm, holding, shows, undone } from './confirm.ts';
import { set } from './fields.ts';
import { answerForBrowser } from './labels.ts';
import { tidy } from './phrases.ts';
import { throughFrame } from './pointer.ts';
import { mask } from './secrets.ts';
import { isDrawn } from './tree.ts';
import { drawn } from './wait.ts';
import { setPointing, snapshot, watch } from './watch.ts';

/** Undefined for a frame that is not drawn. */
function frameName(frame: Element): string | undefined {
  const named = ['title', 'aria-label', 'name']
    .map((attribute) => frame.getAttribute(attribute))
    .find(Boolean);
  const path = URL.parse((frame as HTMLIFrameElement).src)?.pathname;
  return isDrawn(frame) ? tidy(named ?? path ?? '') : undefined;
}

const api = {
  aim,
  aimed: (): Element | undefined => current.element,
  confirm,
  drawn,
  frameName,
  holding,
  listing: settledListing,
  mask,
  set: (value: string): void => set(current.element as Element, value),
  setPointing,
  shows,
  snapshot,
  throughFrame,
  undone,
  watch,
};

export type PageApi = typeof api;

answerForBrowser();
Object.assign(globalThis, { shadowTeach: api });
