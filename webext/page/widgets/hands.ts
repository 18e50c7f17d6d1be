// The waiting and pressing that all widgets share.

import { askUntil, tryUntil } from "../../policy/retrying.ts";
import { aim } from "../pointing.ts";
import { isNotYet, Refusal } from "../refusal.ts";
import type { Work } from "./widget.ts";

/** How long a page may take to show the state that input asked for. */
export const EFFECT_MS = 1000;
/** How long a page may take to go back on a change, by itself and when it has asked its server. */
const VETO_MS = 350;
const ANSWER_MS = 1500;

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export function poll<T>(ms: number, ask: () => T | Promise<T>): Promise<T> {
  return askUntil(sleep, ms, ask);
}

/** A page may show a change at once and take it back a moment later. Waits for that, unless `holds` fails sooner. */
export async function* awaitSecondThoughts(holds: () => boolean): Work<void> {
  const end = Date.now() + ANSWER_MS;
  if (await poll(VETO_MS, () => !holds())) return;
  while (Date.now() < end && (yield { kind: "script" }).awaitsData) {
    if (await poll(100, () => !holds())) return;
  }
}

/** Tries until the page stops saying "not yet". */
export function withRetries<T>(deadline: number, attempt: () => T | Promise<T>): Promise<T> {
  return tryUntil(sleep, deadline, isNotYet, attempt);
}

/** Presses the element that `find` gives, once that is there, uncovered and at rest. */
export async function* press(deadline: number, find: () => Element): Work<void> {
  for (;;) {
    const { heldBack } = yield { kind: "press", aim: await withRetries(deadline, () => aim(find(), "press")) };
    if (!heldBack) return;
    if (Date.now() >= deadline) throw new Refusal("not_actionable", heldBack);
  }
}
