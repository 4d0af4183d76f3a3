import { Refused } from '../failure.ts';

/** Well within the ten seconds after which an exporter gives up. */
const PATIENCE_MS = 5000;

/** A database that is cut off answers nothing at all, and its own timeouts are set for long queries. */
export function inTime<Result>(answer: Promise<Result>, ms = PATIENCE_MS): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(unavailable(`the database did not answer in ${ms / 1000} seconds`)),
      ms,
    );
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export function unavailable(cause: string): Refused {
  return new Refused(503, 'DATABASE_UNAVAILABLE', cause, 'try again shortly');
}
