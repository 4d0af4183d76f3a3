// Recognises files of OTLP requests. The code that reads them loads only when there is one.
import { statSync } from 'node:fs';
import { constants, gunzipSync } from 'node:zlib';
import type { FileFormat } from '../hosts/host.ts';
import { framingOf, isGzip } from './framing.ts';

export const otlpFiles: FileFormat = {
  recognises({ path, head }) {
    if (!isGzip(head)) return framingOf(head, statSync(path).size) !== undefined;
    try {
      return framingOf(gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH })) !== undefined;
    } catch {
      // A damaged archive gives no sign of what it held.
      return false;
    }
  },
  async *readFile(path, intake) {
    yield* (await import('./file.ts')).readOtlpFile(path, intake);
  },
};
