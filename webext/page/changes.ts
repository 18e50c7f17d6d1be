// What an action did to this frame: controls and text that appeared, and controls that went.

import type { PageNodeJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { TIMEOUT } from "../policy/settling.ts";
import { allElements, clip, closest, isRendered, knownRoots, nextFrame, squeeze } from "./dom.ts";
import { textOf } from "./names.ts";
import { list } from "./refs.ts";
import { CONTROLS } from "./roles.ts";

const WATCHED = `${CONTROLS},iframe,h1,h2,h3,dialog,[role=dialog],[role=alertdialog]`;
const MAX_CONTROLS = 12;
const MAX_TEXTS = 4;
const LIFETIME_MS = 30_000;

export interface Changes {
  appeared: PageNodeJson[];
  moreAppeared: number;
  vanished: number;
}

interface Watch {
  observer: MutationObserver;
  before: Set<Element>;
  /** Elements whose text is new. */
  spoke: Set<Element>;
  /** Messages that were ready but hidden when the watch began. */
  hiddenBefore: Set<Element>;
  mutations: number;
  /** How many of the mutations have been waited out. */
  drawn: number;
  expiry: ReturnType<typeof setTimeout>;
}

let watch: Watch | undefined;

const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

function query(selector: string): Element[] {
  return knownRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** Places where pages keep a message ready and hidden. */
const MESSAGES =
  "[role=alert],[role=status],[aria-live],[hidden],[class*=error],[class*=invalid],[class*=success],[style*=none]";

function record(current: Watch, records: MutationRecord[]): void {
  current.mutations += records.length;
  for (const { type, target, addedNodes } of records) {
    if (type === "characterData" && target.parentElement) current.spoke.add(target.parentElement);
    for (const node of addedNodes) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element) current.spoke.add(element);
    }
  }
}

export function startWatching(): void {
  stopWatching();
  const current: Watch = {
    observer: new MutationObserver((records) => record(current, records)),
    before: new Set(query(WATCHED).filter(isShown)),
    spoke: new Set(),
    hiddenBefore: new Set(query(MESSAGES).filter((element) => !isShown(element))),
    mutations: 0,
    drawn: 0,
    expiry: setTimeout(stopWatching, LIFETIME_MS),
  };
  for (const root of knownRoots()) {
    current.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  }
  watch = current;
}

function stopWatching(): void {
  watch?.observer.disconnect();
  clearTimeout(watch?.expiry);
  watch = undefined;
}

/** Waits until the page has had its turn and a frame has passed with no further change. */
export async function awaitDrawing(): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  const end = performance.now() + TIMEOUT.drawing;
  while (watch && watch.mutations > watch.drawn && performance.now() < end) {
    watch.drawn = watch.mutations;
    await nextFrame();
  }
}

export function hasMutated(): boolean {
  return (watch?.mutations ?? 0) > 0;
}

/** Whether text or elements have been added, and not only attributes changed. */
export function addedContent(): boolean {
  return (watch?.spoke.size ?? 0) > 0;
}

function newTexts({ spoke, hiddenBefore }: Watch, appeared: Element[]): PageNodeJson[] {
  const speakers = new Set([...spoke, ...hiddenBefore].filter((element) => element.isConnected && isRendered(element)));
  const texts = new Set<string>();
  for (const element of speakers) {
    if (texts.size === MAX_TEXTS) break;
    const outer = element.parentElement;
    if (outer && speakers.has(outer)) continue;
    // A field's own contents are reported by the step that filled it, which knows whether they are secret.
    if (!isShown(element) || closest(element, "textarea,select,[contenteditable]")) continue;
    const text = textOf(element);
    const inside = appeared.filter((control) => element.contains(control) || control.contains(element));
    const repeated = inside.slice(0, 50).reduce((rest, control) => rest.replace(textOf(control), ""), text);
    if (/[\p{L}\p{N}]/u.test(repeated)) texts.add(clip(squeeze(text), 160));
  }
  return [...texts].map((name) => ({ role: "StaticText", name }));
}

/** Says what changed since the watch began. */
export function changesSoFar(): Changes {
  if (!watch) return { appeared: [], moreAppeared: 0, vanished: 0 };
  record(watch, watch.observer.takeRecords());
  // New elements can bring shadow roots with them.
  for (const element of watch.spoke) if (element.isConnected) allElements(element);
  const { before } = watch;
  const now = query(WATCHED).filter(isShown);
  const appeared = now.filter((element) => !before.has(element));
  // A new row's buttons are look-alikes of the old rows', so those are needed to give them a context.
  const shown = appeared.slice(0, MAX_CONTROLS);
  const texts = new Set(shown.map((element) => element.textContent));
  const peers =
    shown.length === 0 ? [] : now.filter((element) => texts.has(element.textContent) && !shown.includes(element));
  return {
    appeared: [...newTexts(watch, appeared), ...list([...shown, ...peers.slice(0, 100)]).slice(0, shown.length)],
    moreAppeared: appeared.length - shown.length,
    vanished: Math.max(0, before.size - (now.length - appeared.length)),
  };
}
