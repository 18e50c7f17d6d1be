// Reads a large page in slices, so that the reading can be stopped, yet gives what the page held at one moment.

import { Fault } from "../../bridge/wire/fault.ts";
import { knownRoots } from "./dom.ts";
import { inOnePass } from "./pass.ts";

/** Work that yields wherever it may pause. */
export type Look<T> = Generator<void, T>;

/** Most pages are read in one slice. */
const SLICE_MS = 400;

let stops = 0;

/** Ends the looks that are under way, at their next pause. */
export function stopLooking(): void {
  stops++;
}

export function withoutPause<T>(look: Look<T>): T {
  return inOnePass(() => {
    for (;;) {
      const { done, value } = look.next();
      if (done) return value;
    }
  });
}

function slice<T>(look: Look<T>): IteratorResult<void, T> {
  const end = performance.now() + SLICE_MS;
  for (let steps = 1; ; steps++) {
    const step = look.next();
    if (step.done || (steps % 64 === 0 && performance.now() > end)) return step;
  }
}

/** Lets the tasks that are waiting run. A timer would be slowed in a hidden tab. */
function pause(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}

async function changesDuringPause(): Promise<boolean> {
  let changed = false;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  for (const root of knownRoots())
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  await pause();
  observer.disconnect();
  return changed;
}

/** A page that changes during a pause is read again with none, since rows that it moved would be missed or doubled. */
export async function inSlices<T>(begin: () => Look<T>): Promise<T> {
  const stopsBefore = stops;
  const look = begin();
  for (;;) {
    const { done, value } = inOnePass(() => slice(look));
    if (done) return value;
    const changed = await changesDuringPause();
    if (stops !== stopsBefore) throw new Fault("cancelled", "The look at the page was stopped.");
    if (changed) return withoutPause(begin());
  }
}
