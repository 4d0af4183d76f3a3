import { Refused } from '../failure.ts';

/** A database that is cut off answers nothing at all, and its own timeouts are set for long queries. */
export function inTime<Result>(ms: number, answer: Promise<Result>): Promise<Result> {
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
