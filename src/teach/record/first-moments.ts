// Playwright tells of a new tab, or a frame from another site, only once it is live. This hears what happens before.
import type { Browser, CDPSession } from 'playwright-core';
import { EARLY_BINDING, type Message } from '../page/messages.ts';
import { gone, injection } from '../perform/documents.ts';

export class FirstMoments {
  /** `start` is as for `Documents`. */
  constructor(
    private readonly start: string,
    private readonly hear: (message: Message, frameId: string) => void,
  ) {}

  /** A new tab's first request is held until the tab has the script. `adopts` is told the id of its opener. */
  async inTabs(browser: Browser, adopts: (opener: string) => boolean): Promise<CDPSession> {
    const session = await browser.newBrowserCDPSession();
    let ready: Promise<unknown> = Promise.resolve();
    session.on('Target.targetCreated', ({ targetInfo: { targetId, openerId } }) => {
      if (!openerId || !adopts(openerId)) return;
      const attached = session.send('Target.attachToTarget', { targetId });
      ready = Promise.allSettled([ready, attached.then(({ sessionId }) => this.#inject(session, sessionId))]);
    });
    session.on('Fetch.requestPaused', ({ requestId }) =>
      ready.then(() => session.send('Fetch.continueRequest', { requestId })).catch(gone),
    );
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    await session.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
    return session;
  }

  inFramesOf(tab: CDPSession): void {
    tab.on('Target.attachedToTarget', ({ sessionId }) => this.#inject(tab, sessionId).catch(gone));
    const filter = [{ type: 'iframe' }];
    tab.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, filter }).catch(gone);
  }

  async #inject(parent: CDPSession, sessionId: string): Promise<void> {
    const frames = new Map<number, string>();
    parent.on('Target.receivedMessageFromTarget', (received) => {
      if (received.sessionId !== sessionId) return;
      const { method, params } = JSON.parse(received.message);
      if (method === 'Runtime.executionContextCreated')
        frames.set(params.context.id, params.context.auxData?.frameId);
      if (method === 'Runtime.bindingCalled')
        this.hear(JSON.parse(params.payload), frames.get(params.executionContextId) as string);
    });
    const commands = [...injection(this.start, EARLY_BINDING), ['Runtime.runIfWaitingForDebugger']];
    await Promise.all(
      commands.map(([method, params], id) =>
        parent.send('Target.sendMessageToTarget', {
          sessionId,
          message: JSON.stringify({ id, method, params }),
        }),
      ),
    );
  }
}
