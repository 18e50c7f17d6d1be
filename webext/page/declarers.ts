// Finds the custom elements that may use ElementInternals, for the worker to ask Chrome about.

import { allElements, knownRoots, lineage, shadowOf } from "./dom.ts";
import { type Declared, declare, declaredBy } from "./internals.ts";
import { type LocalTarget, matchesOf } from "./target.ts";

const MAX_ASKED = 100;
let asked: Element[] = [];

function isCustom(element: Element): boolean {
  return !(element instanceof HTMLFormElement) && element.localName.includes("-");
}

/** A custom element may have grown its root since the last search. Asking every other element again would be slow. */
function customElements(): Element[] {
  const roots = new Set(knownRoots());
  const found: Element[] = [];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*").values().filter(isCustom)) {
      found.push(element);
      roots.add(shadowOf(element) ?? root);
    }
  }
  return found;
}

/** It takes the focus or belongs to a form, yet neither it nor anything in it says what it is. */
function mayDeclare(element: Element): boolean {
  if (!isCustom(element) || element.hasAttribute("role")) return false;
  if (!element.matches("[tabindex],:enabled,:disabled") || !element.checkVisibility()) return false;
  // The page's own scripts, through which the worker reaches it, cannot see into a closed root.
  const root = element.getRootNode();
  if (root instanceof ShadowRoot && root.mode === "closed") return false;
  return !shadowOf(element)?.querySelector("input,button,select,textarea,a[href]");
}

export const declarers = {
  /** Finds the elements to ask about, in and around the target or in the whole frame, and counts them. */
  findDeclarers(target: LocalTarget | null): number {
    const [element] = target ? matchesOf(target).elements : [];
    const near = element ? [...lineage(element), ...allElements(element)] : [];
    // Chrome builds its whole tree to answer, so one that declared nothing is asked again only as a target.
    const isOpenQuestion = (other: Element): boolean => !declaredBy(other) || Boolean(declaredBy(other)?.role);
    asked = (target ? near : customElements())
      .filter((other) => other === element || isOpenQuestion(other))
      .filter(mayDeclare)
      .slice(0, MAX_ASKED);
    return asked.length;
  },
  /** Sends each the event by which the worker gets hold of it, and says how many were there to hear it. */
  announceDeclarers(eventName: string): number {
    asked = asked.filter((element) => element.isConnected);
    for (const element of asked) element.dispatchEvent(new Event(eventName, { composed: true }));
    return asked.length;
  },
  noteDeclared(answers: Declared[]): void {
    for (const [index, element] of asked.entries()) declare(element, answers[index] ?? {});
  },
};
