import type { Observer, ObserverOptions } from '../record/observer/api.ts';
import type { Observatory } from '../record/observer/observatory.ts';
import { syncInBackground } from '../team/sync/follow-up.ts';
import { Context } from './context.ts';
import { bindOperations, type Operations } from './index.ts';

export interface Shadow extends Operations {
  /** Records one run of an agent that is written in code. */
  observer(options: ObserverOptions): Promise<Observer>;
  /** Ends the observers' sessions, and resolves once all that they were given is on disk. */
  close(): Promise<void>;
}

/** Every operation, as a method. `home` defaults to SHADOW_HOME, and then to ~/.shadow. */
export async function openShadow({ home }: { home?: string } = {}): Promise<Shadow> {
  const context = new Context({ home });
  let observatory: Observatory | undefined;
  return {
    ...bindOperations(context),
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
        await context.close();
      }
    },
  };
}
