/**
 * Lets concurrent callers share a round trip. One group runs at a time, and whoever asks meanwhile is in a later
 * one, so no answer is older than its question. If `run` fails, all who wait fail too, and do not queue for
 * a database that is away.
 */
export function inGroups<Question, Answer>(
  most: number,
  run: (questions: Question[]) => Promise<Answer[]>,
): (question: Question) => Promise<Answer> {
  const waiting: { question: Question; resolve(answer: Answer): void; reject(error: unknown): void }[] = [];

  async function drain(): Promise<void> {
    const group = waiting.slice(0, most);
    try {
      const answers = await run(group.map(({ question }) => question));
      for (const [i, { resolve }] of waiting.splice(0, group.length).entries()) resolve(answers[i] as Answer);
    } catch (error) {
      for (const { reject } of waiting.splice(0)) reject(error);
    }
    if (waiting.length > 0) setImmediate(drain);
  }

  return (question) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ question, resolve, reject }) === 1) setImmediate(drain);
    });
}

/** For a question that is the same for all who ask. */
export function shared<Answer>(run: () => Promise<Answer>): () => Promise<Answer> {
  const ask = inGroups(Number.POSITIVE_INFINITY, async (askers: null[]) =>
    Array<Answer>(askers.length).fill(await run()),
  );
  return () => ask(null);
}
