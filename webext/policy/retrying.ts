// The pace at which the worker and the page scripts ask again. Each brings its own way to sleep.

type Sleep = (ms: number) => Promise<void>;

const PAUSES_MS = [0, 20, 50];
const LONGEST_PAUSE_MS = 100;

export function pauseAfter(tries: number): number {
  return PAUSES_MS[tries] ?? LONGEST_PAUSE_MS;
}

/** Asks until the answer is truthy or the time is up, and returns the last answer. */
export async function askUntil<T>(sleep: Sleep, ms: number, ask: () => T | Promise<T>): Promise<T> {
  const end = Date.now() + ms;
  for (let tries = 0; ; tries++) {
    const answer = await ask();
    if (answer || Date.now() >= end) return answer;
    await sleep(pauseAfter(tries));
  }
}

/** Tries until the attempt succeeds, fails for good, or the deadline has passed. */
export async function tryUntil<T>(
  sleep: Sleep,
  deadline: number,
  isTemporary: (error: unknown) => boolean,
  attempt: () => T | Promise<T>,
): Promise<T> {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isTemporary(error) || Date.now() >= deadline) throw error;
    }
    await sleep(pauseAfter(tries));
  }
}
