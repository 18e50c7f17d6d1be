// Remembers when each part of a frame changed, between actions too, so that a clock is not taken for an action's effect.

import { type Cause, causeOf, strongest } from "../policy/recurrence.ts";
import { knownRoots, lineage } from "./dom.ts";

/** How long a frame is watched after an agent last looked at it. */
const LIFETIME_MS = 120_000;
/** Changes that are closer together count as one. */
const BURST_MS = 100;
const MAX_TIMES = 100;
const MAX_PARTS = 3000;
const INPUT =
  "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu keydown keypress keyup submit";

const history = new Map<string, number[]>();
const paths = new WeakMap<Element, string>();
const observer = new MutationObserver(noteMutations);
let listening: AbortController | undefined;
let expiry: ReturnType<typeof setTimeout> | undefined;
let watchedSince = 0;
let actionAt = 0;
let latestInput: Event | undefined;
let isAnswered = false;

/** Starts to remember, or goes on for longer. */
export function followStirrings(): void {
  if (!listening) watchedSince = Date.now();
  listening ??= new AbortController();
  const options = { capture: true, passive: true, signal: listening.signal };
  for (const type of INPUT.split(" ")) addEventListener(type, noteInput, options);
  document.addEventListener("visibilitychange", distrustStillness, options);
  for (const root of knownRoots()) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    root.addEventListener("scroll", noteScroll, options);
  }
  clearTimeout(expiry);
  expiry = setTimeout(forget, LIFETIME_MS);
}

/** A hidden tab's timers are slowed and its animations stand still. */
function distrustStillness(): void {
  watchedSince = Date.now();
}

function forget(): void {
  observer.disconnect();
  listening?.abort();
  listening = undefined;
  history.clear();
}

export function beginAction(): void {
  followStirrings();
  noteMutations(observer.takeRecords());
  actionAt = Date.now();
  isAnswered = false;
}

/** What made the changes since the action began, if there were any. */
export function causeOfStirrings(): Cause | undefined {
  noteMutations(observer.takeRecords());
  if (isAnswered) return "input";
  const occasion = { since: actionAt, watchedSince, now: Date.now() };
  const stirred = [...history].filter(([, times]) => (times.at(-1) ?? 0) >= actionAt);
  const causes = stirred.map(([part, times]) => {
    // A value is only sampled during an action, so nothing shows that it was still before.
    const cause = causeOf(times, part.endsWith(" value") ? { ...occasion, watchedSince: occasion.now } : occasion);
    // What is explained must not pass for a rhythm when the action is repeated.
    if (cause === "input") history.delete(part);
    return cause;
  });
  isAnswered = causes.includes("input");
  return strongest(causes);
}

function noteInput(event: Event): void {
  latestInput = event;
}

function noteScroll({ target }: Event): void {
  if (target instanceof Element) noteStirring(target, "scroll");
  else isAnswered = true;
}

function noteMutations(records: MutationRecord[]): void {
  // Observers run after each listener, while the event is still on its way. No timer can run then.
  if (records.length > 0 && latestInput && latestInput.eventPhase !== Event.NONE) {
    isAnswered = true;
    return;
  }
  for (const { target, attributeName } of records) {
    const element =
      target instanceof ShadowRoot ? target.host : target instanceof Element ? target : target.parentElement;
    // What has left the page since is counted as a change of its parent.
    if (element?.isConnected) noteStirring(element, attributeName ?? "");
  }
}

/** `aspect` is what changed about the element: an attribute or a property, or with "" its content. */
export function noteStirring(element: Element, aspect: string): void {
  const path = pathOf(element);
  // A carousel passes a class from slide to slide, so there the element's own class must not tell them apart.
  const part = `${aspect === "class" ? path.slice(0, path.lastIndexOf(".")) : path} ${aspect}`;
  const times = history.get(part) ?? [];
  const [now, last = 0] = [Date.now(), times.at(-1)];
  if (last >= actionAt && now - last < BURST_MS) return;
  history.delete(part);
  history.set(part, [...times.slice(-MAX_TIMES), now]);
  if (history.size > MAX_PARTS) history.delete(history.keys().next().value ?? "");
}

/** Names an element by its place, so that the rows of a ticker, and an element that is drawn anew, are one part. */
function pathOf(element: Element): string {
  const unnamed = [];
  let path = "";
  for (const at of lineage(element)) {
    path = paths.get(at) ?? "";
    if (path) break;
    unnamed.push(at);
  }
  for (const at of unnamed.reverse()) {
    // A form's fields shadow its properties.
    const word = (name: string): string => Element.prototype.getAttribute.call(at, name)?.match(/[a-z_-]+/i)?.[0] ?? "";
    path += `>${at instanceof HTMLFormElement ? "form" : at.localName}#${word("id")}.${word("class")}`;
    paths.set(at, path);
  }
  return path;
}
