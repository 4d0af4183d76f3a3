// Every document of a context's tabs and frames, and a way to call the page script in each.
import { EventEmitter, once } from 'node:events';
import type { BrowserContext, CDPSession, Frame, Page } from 'playwright-core';
import { pageScript } from '../browser/page-script.ts';
import type { PageApi } from '../page/main.ts';
import { BINDING, type Message } from '../page/messages.ts';
import type { Point } from '../page/pointer.ts';

const WORLD = 'shadow-teach';

export type Answer<Name extends keyof PageApi> = Awaited<ReturnType<PageApi[Name]>>;

export interface Tab {
  index: number;
  page: Page;
  session: CDPSession;
}

export interface Document {
  tab: Tab;
  /** A frame from another site has a session of its own. */
  session: CDPSession;
  frameId: string;
  contextId: number;
  /** Unlike `contextId`, never reused for another document, so no call can land in a page's own world. */
  uniqueId: string;
}

interface Events {
  change: [];
  tab: [Tab];
  message: [Message, Document];
}

/** Closed or navigated away: to be expected of any document at any moment. */
export const gone = (): undefined => undefined;

/** The commands that put the page script in a target's documents. With `start`, they report through `binding`. */
export function injection(
  start: string,
  binding: string,
  runImmediately = true,
): Parameters<CDPSession['send']>[] {
  const source = `if (!globalThis.shadowTeach?.aim) { ${pageScript()}; ${start} }`;
  const commands: Parameters<CDPSession['send']>[] = [['Page.enable'], ['Runtime.enable']];
  if (start) commands.push(['Runtime.addBinding', { name: binding, executionContextName: WORLD }]);
  commands.push(['Page.addScriptToEvaluateOnNewDocument', { source, worldName: WORLD, runImmediately }]);
  return commands;
}

export class Documents extends EventEmitter<Events> {
  readonly tabs: Tab[] = [];
  readonly #byFrame = new Map<string, Document>();
  readonly #tops = new Map<Tab, string>();
  readonly #opening = new Map<Page, Promise<Tab>>();

  /** `start` is a statement to run in each document once the page script has. */
  constructor(
    private readonly context: BrowserContext,
    private readonly start = '',
  ) {
    super();
    this.setMaxListeners(0);
  }

  /** Follows the page, and the tabs that it opens. */
  follow(page: Page): Promise<Tab> {
    if (!this.#opening.has(page)) this.#opening.set(page, this.#open(page));
    return this.#opening.get(page) as Promise<Tab>;
  }

  async #open(page: Page): Promise<Tab> {
    const index = this.#opening.size;
    page.on('popup', (popup) => this.follow(popup).catch(gone));
    const tab = { index, page, session: await this.context.newCDPSession(page) };
    const followFrame = async (frame: Frame): Promise<void> => {
      if (!frame.parentFrame()) return;
      // Fails for a frame that shares its parent's session.
      const session = await this.context.newCDPSession(frame).catch(gone);
      if (session) await this.#inject(tab, session).catch(gone);
    };
    page.on('framenavigated', followFrame).on('close', () => this.#forget((each) => each.tab === tab));
    this.tabs[index] = tab;
    this.emit('tab', tab);
    const [{ frameTree }] = await Promise.all([
      tab.session.send('Page.getFrameTree'),
      // The first tab's blank page is left at once.
      this.#inject(tab, tab.session, index > 0),
      ...page.frames().map(followFrame),
    ]);
    this.#tops.set(tab, frameTree.frame.id);
    this.emit('change');
    return tab;
  }

  async #inject(tab: Tab, session: CDPSession, isLive = true): Promise<void> {
    const mine = new Map<number, Document>();
    session.on('Runtime.executionContextCreated', ({ context: { name, id, uniqueId, auxData } }) => {
      if (name !== WORLD) return;
      const document = { tab, session, frameId: auxData?.frameId as string, contextId: id, uniqueId };
      mine.set(id, document);
      this.#byFrame.set(document.frameId, document);
      this.emit('change');
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId }) =>
      this.#forget(({ uniqueId }) => uniqueId === executionContextUniqueId),
    );
    session.on('Runtime.executionContextsCleared', () => this.#forget((each) => each.session === session));
    session.on('Runtime.bindingCalled', ({ payload, executionContextId }) => {
      const document = mine.get(executionContextId);
      // A frame that has been followed twice reports through both sessions.
      const newest = document && (this.#byFrame.get(document.frameId) ?? document);
      if (document && newest?.session === session) this.emit('message', JSON.parse(payload), document);
    });
    await Promise.all(
      injection(this.start, BINDING, isLive).map(([method, params]) => session.send(method, params)),
    );
  }

  #forget(isGone: (document: Document) => boolean): void {
    for (const document of this.all()) if (isGone(document)) this.#byFrame.delete(document.frameId);
    this.emit('change');
  }

  isTop(frameId: string): boolean {
    return [...this.#tops.values()].includes(frameId);
  }

  /** The frame's document, once it and its tab are followed. Undefined if that takes over `atMost` milliseconds. */
  async in(frameId: string, atMost: number): Promise<Document | undefined> {
    for (const deadline = Date.now() + atMost; Date.now() < deadline; await this.change(100)) {
      const document = this.#byFrame.get(frameId);
      if (document && this.#tops.has(document.tab)) return document;
    }
    return undefined;
  }

  all(): Document[] {
    return [...this.#byFrame.values()];
  }

  /** Resolves when a document comes or goes, or after `atMost` milliseconds. */
  async change(atMost: number): Promise<void> {
    await once(this, 'change', { signal: AbortSignal.timeout(atMost) }).catch(gone);
  }

  /** Those of a tab that are in the frames so named. */
  async at(index: number, path: string[] = []): Promise<Document[]> {
    const tab = this.tabs[index];
    const inTab = this.all().filter((document) => document.tab === tab);
    if (path.length === 0) return inTab.filter(({ frameId }) => tab && frameId === this.#tops.get(tab));
    const paths = await Promise.all(inTab.map((document) => this.pathOf(document).catch(gone)));
    return inTab.filter((_, at) => JSON.stringify(paths[at]) === JSON.stringify(path));
  }

  /** The names of the frames that lead to it. Undefined if one is hidden. */
  async pathOf(document: Document): Promise<string[] | undefined> {
    const parent = await this.#parentOf(document);
    if (!parent) return [];
    const [path, name] = [await this.pathOf(parent), await this.#onFrame(parent, document, 'frameName')];
    return path && name !== undefined ? [...path, name] : undefined;
  }

  /** The same point in its tab. Undefined if a parent covers it. */
  async inTab(document: Document, point: Point): Promise<Point | undefined> {
    const parent = await this.#parentOf(document);
    if (!parent) return point;
    const outer = await this.#onFrame(parent, document, 'throughFrame', point);
    return outer && this.inTab(parent, outer);
  }

  async #parentOf({ tab, session, frameId }: Document): Promise<Document | undefined> {
    if (frameId === this.#tops.get(tab)) return undefined;
    const trees = [(await session.send('Page.getFrameTree')).frameTree];
    for (const { childFrames = [] } of trees) trees.push(...childFrames);
    return this.#byFrame.get(trees.find(({ frame }) => frame.id === frameId)?.frame.parentId ?? '');
  }

  async #onFrame<Name extends 'frameName' | 'throughFrame'>(
    { session, contextId }: Document,
    { frameId }: Document,
    name: Name,
    value?: Point,
  ): Promise<Answer<Name>> {
    const { backendNodeId } = await session.send('DOM.getFrameOwner', { frameId });
    const { object } = await session.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId: contextId,
    });
    const { result } = await session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: `function (value) { return shadowTeach.${name}(this, value) }`,
      arguments: [{ value }],
      returnByValue: true,
    });
    return result.value;
  }
}

/** Rejects if the document goes first. */
export async function call<Name extends keyof PageApi>(
  { session, uniqueId }: Document,
  name: Name,
  ...values: Parameters<PageApi[Name]>
): Promise<Answer<Name>> {
  const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', {
    uniqueContextId: uniqueId,
    functionDeclaration: `(...values) => shadowTeach.${name}(...values)`,
    arguments: values.map((value) => ({ value })),
    awaitPromise: true,
    returnByValue: true,
  });
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  return result.value;
}

/** Undefined if the time runs out, as it does when a page's script never returns. */
export async function within<Result>(
  work: Promise<Result>,
  milliseconds: number,
): Promise<Result | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), milliseconds);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
