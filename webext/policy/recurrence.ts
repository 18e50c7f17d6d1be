// Tells what an input caused from what a page keeps doing by itself, such as a clock, a carousel or a poll.
// It goes by when the same thing happened before the input, and by whether it goes on afterwards.

export type Cause = "input" | "page" | "unsure";

/** What has paused for longer than this is not ticking. It is a second, with room for a late timer. */
export const PAUSE_MS = 1300;
/** What the input set off is over sooner than this. */
const LASTING_MS = 800;
/** How far a slow timer's beats may stray, as a share of its period. */
const JITTER = 0.03;

export interface Occasion {
  /** When the action began. */
  since: number;
  /** From when on the times are complete. */
  watchedSince: number;
  now: number;
  /** What begins by this time, out of rhythm, is the input's with no further proof. */
  promptUntil?: number;
}

/** Judges one thing by the times at which it happened, oldest first. "unsure" turns into an answer with time. */
export function causeOf(times: number[], { since, watchedSince, now, promptUntil = 0 }: Occasion): Cause {
  const first = times.find((time) => time >= since);
  if (first === undefined) return "page";
  const [older, previous] = [-2, -1].map((index) => times.filter((time) => time < since).at(index));
  const period = older !== undefined && previous !== undefined ? previous - older : Number.POSITIVE_INFINITY;
  const gap = first - (previous ?? watchedSince);
  if (period > PAUSE_MS && Math.abs(gap - period) < period * JITTER) return "page";
  if (first <= promptUntil && (previous === undefined || gap > PAUSE_MS)) return "input";
  if (Math.min(gap, first - watchedSince) > PAUSE_MS) return "input";
  const last = times.at(-1) ?? first;
  if (last - first >= LASTING_MS) return "page";
  return now - last > PAUSE_MS ? "input" : "unsure";
}

/** One thing that the input caused is enough. With nothing to judge, there is no cause. */
export function strongest(causes: (Cause | undefined)[]): Cause | undefined {
  return (["input", "unsure", "page"] as const).find((cause) => causes.includes(cause));
}
