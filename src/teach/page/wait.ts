// Waits for the page to change, without a fixed delay.

/** Shadow roots, styles and fields change without a mutation that the document's observer sees. */
const POLL_MS = [4, 12, 25, 50, 100];
const [FRAMES, FRAME_MS] = [4, 200];

/** Asks again after each change until `isSettled` or the time is up, and returns the last answer. */
export async function until<Answer>(
  ask: (waited: number) => Answer,
  isSettled: (answer: Answer) => boolean,
  timeout: number,
): Promise<Answer> {
  const start = performance.now();
  for (let round = 0; ; round++) {
    const waited = performance.now() - start;
    const answer = ask(waited);
    if (isSettled(answer) || waited >= timeout) return answer;
    await change(POLL_MS[round] ?? 100);
  }
}

/** A tab that is not in front draws no frames. */
export async function drawn(frames = FRAMES): Promise<void> {
  for (let frame = 0; frame < frames; frame++)
    await new Promise((resolve) => [requestAnimationFrame(resolve), setTimeout(resolve, FRAME_MS)]);
}

function change(atMost: number): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      observer.disconnect();
      clearTimeout(timer);
      document.removeEventListener('readystatechange', finish);
      // A task later, so that the page finishes what it is in the middle of.
      setTimeout(resolve);
    };
    const [observer, timer] = [new MutationObserver(finish), setTimeout(finish, atMost)];
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    document.addEventListener('readystatechange', finish);
  });
}
