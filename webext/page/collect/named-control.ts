// The control for the next rows, where the caller names it.
import { allElements, isRendered } from "../dom.ts";
import { controlAround } from "../locate.ts";
import { type LocalTarget, matchesOf } from "../target.ts";
import { isOff, labelsOf, type Pager } from "./pager.ts";

/** A ref lasts for one document, so it becomes its element's label. */
export type NamedControl = LocalTarget | { label: string; isRef: true };

export function withNamedControl(pager: Pager, next: NamedControl, rows: Element[]): Pager {
  const matches =
    "isRef" in next
      ? allElements().filter((at) => at.matches("a, button, input, [role]") && labelsOf(at)[0] === next.label)
      : matchesOf(next).elements;
  const controls = matches
    .filter((at) => isRendered(at) && !rows.some((row) => row.contains(at)))
    .map((at) => at.querySelector("a, button") ?? controlAround(at));
  const isInert = (at: Element): boolean =>
    pager.isThere && !pager.next && !at.matches("a[href], button, input") && getComputedStyle(at).cursor !== "pointer";
  const control = controls.findLast((at) => !isOff(at) && !isInert(at));
  return {
    ...pager,
    next: control,
    adds: pager.adds && control === pager.next,
    isThere: controls.length > 0,
    untried: undefined,
  };
}
