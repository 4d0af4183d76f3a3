import { isObject } from '../json.ts';
import type { Observer, ObserverOptions } from '../record/observer/api.ts';
import type { Observatory } from '../record/observer/observatory.ts';
import { syncInBackground } from '../team/sync/follow-up.ts';
import { Context } from './context.ts';
import { bindOperations, type Operations } from './index.ts';

export interface Shadow extends Operations {
  /** Records one run of an agent that is written in code. */
  observer(options: ObserverOptions): Promise<Observer>;
  /** Ends the observers' sessions, and resolves once every call that was made has finished. */
  close(): Promise<void>;
}

/** Every operation, as a method. `home` defaults to SHADOW_HOME, and then to ~/.shadow. */
export async function openShadow({ home }: { home?: string } = {}): Promise<Shadow> {
  const context = new Context({ home });
  let observatory: Observatory | undefined;
  const underWay = new Set<Promise<unknown>>();
  const methods = Object.entries(bindOperations(context)).map(([name, method]) => [
    name,
    // An operation reads its input only after it has loaded, and by then the caller may have reused it.
    async (input: unknown) => {
      const call = method(snapshot(input) as never);
      underWay.add(call);
      return call.finally(() => underWay.delete(call));
    },
  ]);
  return {
    ...(Object.fromEntries(methods) as Operations),
    async observer(options) {
      const { Observatory } = await import('../record/observer/observatory.ts');
      const ledger = await context.open();
      observatory ??= new Observatory(ledger);
      return observatory.open(options);
    },
    async close() {
      const closing = observatory?.close();
      observatory = undefined;
      try {
        await closing;
        if (closing) syncInBackground(context.home);
      } finally {
        while (underWay.size > 0) {
          await Promise.allSettled(underWay);
          // So that a caller who awaited one of them can make the next.
          await new Promise(setImmediate);
        }
        await context.close();
      }
    },
  };
}

/** Past what any operation takes, so that its own refusal names the cause. */
const MAX_DEPTH = 200;

/** Copies plain objects and lists. The rest, such as a signal or a callback, must stay what it is. */
function snapshot(value: unknown, copies = new Map<unknown, object>(), depth = 0): unknown {
  const isList = Array.isArray(value);
  const isPlain = isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!(isList || isPlain) || depth > MAX_DEPTH) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = (isList ? [...value] : { ...value }) as Record<string, unknown>;
  copies.set(value, copy);
  for (const name of Object.keys(copy)) copy[name] = snapshot(copy[name], copies, depth + 1);
  return copy;
}
