// node writer.js observer|STORE MARK…, with the store's key in KEY. Prints each mark once it is acknowledged.
import { writeSync } from 'node:fs';
import { appendEvent, createFileStore, openShadow, recoverSession } from '../../dist/index.js';

const [path, ...marks] = process.argv.slice(2);
const shadow = path === 'observer' && (await openShadow());
const observer = shadow && (await shadow.observer({ agent: 'writer' }));
const session = shadow || recoverSession({ store: createFileStore({ path }), privateKey: process.env.KEY });
for (const mark of marks) {
  if (observer) await observer.intent(mark);
  else appendEvent(session, { event_type: 'prompt', actor: 'user', payload: mark });
  writeSync(1, `${mark}\n`);
}
if (shadow) await shadow.close();
