// Gives a step's input as a person's mouse and keyboard would. Events are sent together, in order.
import type { Step } from '../agent/agent.ts';
import type { Aimed } from '../page/aim.ts';
import type { Point } from '../page/pointer.ts';
import { call, type Document, gone, type Tab } from './documents.ts';

export async function giveInput(
  document: Document,
  step: Step,
  { by, point, isSlow }: Aimed,
  timeout: number,
): Promise<void> {
  const { tab, session, uniqueId } = document;
  const { action, value = '' } = step;
  if (by === 'set') await call(document, 'set', value);
  else if (by === 'keys')
    await (action === 'type' && value ? insert(tab, value) : tab.page.keyboard.press(step.key ?? 'Delete'));
  else if (by === 'file') {
    const { result } = await session.send('Runtime.evaluate', {
      expression: 'shadowTeach.aimed()',
      uniqueContextId: uniqueId,
    });
    await session.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [value] });
  } else if (point && action === 'upload') {
    const opened = tab.page.waitForEvent('filechooser', { timeout });
    // The chooser must be intercepted before the click, and a round trip makes sure of that.
    const clicked = tab.page.title().then(() => mouse(tab, action, point));
    await (await Promise.all([opened, clicked]))[0].setFiles(value);
  } else if (point && isSlow && action === 'click') {
    await tab.page.mouse.move(point.x, point.y);
    await tab.page.mouse.down();
    await call(document, 'drawn').catch(gone);
    await tab.page.mouse.up();
  } else if (point) await mouse(tab, action, point);
}

/** As a phone's keyboard does, so that pages which listen for keys notice too. */
function insert({ session }: Tab, text: string): Promise<unknown> {
  const key = { key: 'Unidentified', windowsVirtualKeyCode: 229 };
  return Promise.all([
    session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...key }),
    session.send('Input.insertText', { text }),
    session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key }),
  ]);
}

function mouse({ session }: Tab, action: Step['action'], point: Point): Promise<unknown> {
  const button = action === 'right_click' ? 'right' : 'left';
  const clicks = action === 'hover' ? [] : action === 'double_click' ? [1, 2] : [1];
  return Promise.all([
    session.send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point }),
    ...clicks.flatMap((clickCount) => [
      session.send('Input.dispatchMouseEvent', { type: 'mousePressed', button, clickCount, ...point }),
      session.send('Input.dispatchMouseEvent', { type: 'mouseReleased', button, clickCount, ...point }),
    ]),
  ]);
}
