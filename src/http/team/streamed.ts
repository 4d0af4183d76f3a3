import { ReadableStream } from 'node:stream/web';

const CHUNK_LENGTH = 64 * 1024;

/** Reads `pieces` only as fast as the client takes them. If they fail, the connection is cut, so no part passes for the whole. */
export function streamed(pieces: AsyncIterable<string>, type: string): Response {
  return new Response(ReadableStream.from(chunksOf(pieces)) as BodyInit, {
    headers: { 'Content-Type': type },
  });
}

async function* chunksOf(pieces: AsyncIterable<string>): AsyncGenerator<Buffer> {
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length < CHUNK_LENGTH) continue;
    yield Buffer.from(text);
    text = '';
  }
  yield Buffer.from(text);
}
