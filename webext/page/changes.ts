// What an action did to this frame: controls and text that appeared, and controls that went.

import type { PageNodeJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { nextFrame } from "../../extractors/next-frame.ts";
import type { Cause } from "../policy/recurrence.ts";
import { TIMEOUT } from "../policy/settling.ts";
import { allElements, knownRoots, lineage, parentOf } from "./dom.ts";
import { tell } from "./news.ts";
import { CONTROLS } from "./roles.ts";
import { queryAll } from "./roots.ts";
import { type BlindSpot, blindSpot, Signs } from "./signs.ts";
import { beginAction, causeOfStirrings } from "./stirrings.ts";
import { type Objection, Validation } from "./validation.ts";

const WATCHED = `${CONTROLS},iframe,h1,h2,h3,dialog,[role=dialog],[role=alertdialog]`;
/** In a page with more elements, only the usual places are searched for what is hidden. */
const MAX_SEARCHED = 4000;
const LIFETIME_MS = 30_000;

export interface Changes {
  appeared: PageNodeJson[];
  moreAppeared: number;
  vanished: number;
  /** What made the changes, if any were seen. */
  cause?: Cause;
  /** Unless the input did, where a change could have escaped us. */
  blindSpot?: BlindSpot;
  objection?: Objection;
  /** The addresses of files that the page asked to download. */
  downloads: string[];
}

interface Watch {
  observer: MutationObserver;
  before: Set<Element>;
  /** Elements whose text is new. */
  spoke: Set<Element>;
  added: Set<Element>;
  /** Nodes whose attributes or children have changed. */
  touched: Set<Node>;
  /** Messages and menus that were ready but hidden when the watch began. */
  hiddenBefore: Element[];
  signs: Signs;
  validation: Validation;
  listening: AbortController;
  mutations: number;
  /** How many of the mutations have been waited out. */
  drawn: number;
  expiry: ReturnType<typeof setTimeout>;
}

let watch: Watch | undefined;

const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true });

/** Places where pages keep a message ready and hidden. */
const MESSAGES =
  "[role=alert],[role=status],[aria-live],[hidden],[class*=error],[class*=invalid],[class*=success],[style*=none]";

function record(current: Watch, records: MutationRecord[]): void {
  current.mutations += records.length;
  for (const { type, target, addedNodes } of records) {
    current.touched.add(target);
    if (type === "characterData" && target.parentElement) current.spoke.add(target.parentElement);
    for (const node of addedNodes) {
      const element = node instanceof Element ? node : node.parentElement;
      if (element) current.spoke.add(element);
      if (node instanceof Element) current.added.add(node);
    }
  }
}

export function startWatching(): void {
  stopWatching();
  const listening = new AbortController();
  const isSmall = document.getElementsByTagName("*").length <= MAX_SEARCHED;
  const current: Watch = {
    observer: new MutationObserver((records) => record(current, records)),
    before: new Set(queryAll(WATCHED).filter(isShown)),
    spoke: new Set(),
    added: new Set(),
    touched: new Set(),
    hiddenBefore: queryAll(isSmall ? "*" : MESSAGES).filter((element) => !isShown(element)),
    signs: new Signs(listening.signal),
    validation: new Validation(listening.signal),
    listening,
    mutations: 0,
    drawn: 0,
    expiry: setTimeout(stopWatching, LIFETIME_MS),
  };
  for (const root of knownRoots()) {
    current.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  }
  beginAction();
  watch = current;
}

function stopWatching(): void {
  watch?.observer.disconnect();
  watch?.listening.abort();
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

/** The outermost elements that show and have been added, revealed or rewritten since the watch began. */
export function freshRegions(revealed = watch?.hiddenBefore.filter(isShown) ?? []): Element[] {
  const fresh = [...(watch?.spoke ?? []), ...revealed];
  const speakers = new Set(fresh.filter((element) => element.isConnected && isShown(element)));
  return [...speakers].filter((element) => !lineage(parentOf(element)).some((outer) => speakers.has(outer)));
}

/** Says what changed since the watch began. */
export function changesSoFar(): Changes {
  // With no watch, this is a new document or the step has outlasted it, and so nothing can be ruled out.
  if (!watch) return { appeared: [], moreAppeared: 0, vanished: 0, cause: "input", downloads: [] };
  record(watch, watch.observer.takeRecords());
  // New elements can bring shadow roots with them.
  for (const element of watch.spoke) if (element.isConnected) allElements(element);
  const { before, signs, touched, validation } = watch;
  const now = queryAll(WATCHED).filter(isShown);
  const appeared = now.filter((element) => !before.has(element));
  const vanished = Math.max(0, before.size - (now.length - appeared.length));
  const revealed = watch.hiddenBefore.filter(isShown);
  const regions = freshRegions(revealed);
  const gone = [...before].filter((element) => element.isConnected && !isShown(element));
  // With no mutation behind it, a part came or went by a style sheet's answer to the focus or the pointer.
  const isRestyled = (element: Element): boolean => !lineage(element).some((at) => touched.has(at));
  const cause = signs.areSeen || [...appeared, ...revealed, ...gone].some(isRestyled) ? "input" : causeOfStirrings();
  return {
    ...tell(regions, new Set([...watch.added, ...revealed]), [...validation.newlyMarked, ...appeared], now),
    vanished,
    cause,
    blindSpot: cause === "input" ? undefined : blindSpot(),
    objection: validation.objection,
    downloads: signs.downloads,
  };
}
