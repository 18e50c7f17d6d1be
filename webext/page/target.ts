// Narrows a target to the one element that a step works on.

import type { TargetJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { fitting } from "./described/find.ts";
import { visibleFrames } from "./frames.ts";
import { type Matches, match } from "./locate.ts";
import { elementFor, list } from "./refs.ts";
import { Refusal } from "./refusal.ts";

const MAX_CANDIDATES = 8;

/** A target whose ref, if any, is this document's own number. */
export interface LocalTarget extends TargetJson {
  /** Holds back a match by substring while a frame in this page may have a better one. */
  deferToFrames?: boolean;
}

let held: Element | undefined;

export function matchesOf(target: LocalTarget, withHidden = false): Matches {
  if (target.ref !== undefined) return { elements: [elementFor(target.ref)], loose: false };
  if (target.described) return { elements: fitting(target.described), loose: false };
  const found = match(target, withHidden || target.nth !== undefined);
  if (found.loose && target.deferToFrames && visibleFrames().length > 0) return { elements: [], loose: true };
  if (target.nth === undefined) return found;
  const chosen = found.elements.at(target.nth);
  return { ...found, elements: chosen ? [chosen] : [] };
}

/** Finds the target's one element, and holds it for the later calls of the same step. */
export function hold(target: LocalTarget): Element {
  const { elements } = matchesOf(target);
  const [element] = elements;
  if (!element)
    throw new Refusal("not_found", "matches nothing on the page. Take a snapshot to see what is there.", {
      absent: true,
    });
  if (elements.length > 1) {
    const which = elements.length > MAX_CANDIDATES ? `The first ${MAX_CANDIDATES} follow; use` : "Use";
    throw new Refusal("ambiguous", `matches ${elements.length} elements. ${which} a ref, or a narrower target:`, {
      final: true,
      candidates: list(elements.slice(0, 200)).slice(0, MAX_CANDIDATES),
    });
  }
  return keep(element);
}

export function keep<T extends Element>(element: T): T {
  held = element;
  return element;
}

export function heldElement(): Element {
  if (!held) throw new Refusal("not_found", "went away with its page. Take a new snapshot.", { final: true });
  return held;
}
