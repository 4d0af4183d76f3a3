// Apart from step.ts, so that the script in the page can ask this without loading its schemas.
import type { Action } from './step.ts';

/** Whether the step gives a field, list or box its value. */
export const isEntry = ({ action }: { action: Action }): boolean =>
  /^(type|select|check|uncheck)$/.test(action);
