// Sessions that programs hand over. These check their own input, to say which event is at fault.
import type * as z from 'zod/mini';
import type { Bundle } from '../../evidence/format.ts';
import { moreEvents, parseRequest, wholeSession } from '../../record/posted/request.ts';
import { prepareMore, prepareWhole } from '../../record/posted/sessions.ts';
import type { Context } from '../context.ts';
import type { Operation } from '../operation.ts';
import { ingest } from './ingest.ts';

const VERIFY_HINT = 'Save `bundle` to a file, and run: shadow verify FILE --public-key signer.pem';

export const postSession: Operation<
  z.input<typeof wholeSession>,
  { bundle: Bundle; session_id: string; verify_hint: string }
> = {
  summary: 'Record a whole session, and give its signed bundle. A retry gets the first answer.',
  input: wholeSession,
  run: async (given, context) => JSON.parse((await postSessionAsBytes(given, context)).bytes.toString()),
};

/** For a caller that only passes the answer on, and need not parse it. */
export async function postSessionAsBytes(
  given: unknown,
  context: Context,
): Promise<{ id: string; bytes: Buffer<ArrayBuffer> }> {
  const input = parseRequest(wholeSession, given);
  const { id, spell } = await ingest(context, (recorder) => prepareWhole(recorder, input));
  const rest = JSON.stringify({ session_id: id, verify_hint: VERIFY_HINT }).slice(1);
  // Spelt twice, to measure and then to fill one buffer: thousands of small ones would fragment the heap.
  const [before, after] = ['{"bundle":', `,${rest}`];
  let size = Buffer.byteLength(before + after);
  for (const piece of spell()) size += Buffer.byteLength(piece);
  const bytes = Buffer.alloc(size);
  let at = bytes.write(before);
  for (const piece of spell()) at += bytes.write(piece, at);
  bytes.write(after, at);
  return { id, bytes };
}

export const appendEvents: Operation<
  z.input<typeof moreEvents>,
  { session_id: string; added: number; repeated: number }
> = {
  summary: 'Add events to a session, opening it if need be. An event with an id is stored once.',
  input: moreEvents,
  async run(given, context) {
    const input = parseRequest(moreEvents, given);
    const added = await ingest(context, (recorder) => prepareMore(recorder, input));
    return { session_id: input.id, added, repeated: input.events.length - added };
  },
};
