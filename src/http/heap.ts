// V8 lets its heap grow to several times what is alive, which a server that runs all day beside an editor must not.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LARGE_BODY = 4 * 1024 * 1024;

let gc: (() => void) | undefined;

/** The copies of large bodies would otherwise pile up. */
export function tidyAfter(bytes: number): void {
  if (bytes <= LARGE_BODY) return;
  if (!gc) {
    setFlagsFromString('--expose-gc');
    gc = runInNewContext('gc') as () => void;
    setFlagsFromString('--no-expose-gc');
  }
  gc();
}
