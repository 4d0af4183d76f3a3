// Verifying happens in a worker, so that the page answers while a large bundle is hashed.
import { notVerified, type PublicKey, type Verification, verifyFile } from '../../src/evidence/index.ts';
import { outsideCheck } from '../../src/evidence/outside/index.ts';
import { type GivenRevocation, statementsIn } from './files.ts';
import { type GivenRoot, rootsIn } from './roots.ts';

type Question = {
  bytes: Uint8Array;
  key: PublicKey | undefined;
  roots: GivenRoot[];
  revocations: GivenRevocation[];
};

/** Never settles once `signal` aborts. */
export type Check = (question: Question, signal: AbortSignal) => Promise<Verification>;

export function answerChecks(): void {
  self.onmessage = ({ data: { bytes, key, roots, revocations: given } }: MessageEvent<Question>) => {
    const revocations = statementsIn(given);
    const { witnesses, ...others } = rootsIn(roots);
    const trust = { key, revocations, checkAnchors: true, outside: outsideCheck(others), witnesses };
    self.postMessage(verifyFile(bytes, trust).result);
  };
}

/** `script` is source text that calls `answerChecks` when it runs as a worker. */
export function checkerFrom(script: string): Check {
  return checkerAt(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
}

export function checkerAt(url: string, options?: WorkerOptions): Check {
  return (question, signal) => {
    const worker = new Worker(url, options);
    signal.addEventListener('abort', () => worker.terminate());
    worker.postMessage(question);
    return new Promise<Verification>((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<Verification>) => resolve(data);
      worker.onerror = () =>
        resolve(
          notVerified('bundle_unreadable', 'This browser could not run the check. Use `shadow verify`.'),
        );
    }).finally(() => worker.terminate());
  };
}
