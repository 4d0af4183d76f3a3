// What a person does with the browser itself, which no page's script can see.
import { type Dialog, isWebAddress } from '../agent/step.ts';
import { tidy } from '../page/phrases.ts';
import type { Tab } from '../perform/documents.ts';

export function onDialog({ session }: Tab, tell: (dialog: Dialog) => void): void {
  let question = { message: '', type: 'beforeunload' };
  session.on('Page.javascriptDialogOpening', (opened) => (question = opened));
  session.on('Page.javascriptDialogClosed', ({ result: accept, userInput }) => {
    const value = question.type === 'prompt' && accept ? userInput : undefined;
    if (question.type !== 'beforeunload') tell({ message: tidy(question.message), accept, value });
  });
}

/** A navigation that no page asked for was made with the address bar or the browser's buttons. */
export function onAddressBar({ page, session }: Tab, tell: (url: string, frameId: string) => void): void {
  const [asked, started] = [new Set<string>(), new Map<string, string>()];
  const arrive = (frameId: string): void => {
    const url = started.get(frameId);
    if (started.delete(frameId) && !asked.delete(frameId) && url && isWebAddress(url)) tell(url, frameId);
  };
  session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    if (disposition === 'currentTab') asked.add(frameId);
  });
  session.on('Page.frameStartedNavigating', ({ frameId, url }) => started.set(frameId, url));
  session.on('Page.frameNavigated', ({ frame }) => arrive(frame.id));
  session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
    if (started.get(frameId) === url) arrive(frameId);
    else if (!started.has(frameId)) asked.delete(frameId);
  });
  page.on('download', () => [asked.clear(), started.clear()]);
}
