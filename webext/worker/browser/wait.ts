// Waiting happens in the worker, because timers in a hidden tab tick once a second at best.

/** The signal for work that nothing cancels. */
export const NEVER = new AbortController().signal;

/** Rejects with the signal's reason as soon as it aborts. The work itself is left to end on its own. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

export function sleep(ms: number, signal = new AbortController().signal): Promise<void> {
  return abortable(new Promise((resolve) => setTimeout(resolve, ms)), signal);
}

/** Gives undefined when the work takes longer than ms. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Lets a limited number of jobs run at once; the rest start in the order in which they came. */
export class Slots {
  #free: number;
  readonly #waiting: (() => void)[] = [];

  constructor(count: number) {
    this.#free = count;
  }

  async run<T>(job: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const turn = this.#free-- > 0 ? Promise.resolve() : new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      await abortable(turn, signal);
      return await job();
    } finally {
      void turn.then(() => {
        this.#free++;
        this.#waiting.shift()?.();
      });
    }
  }
}
