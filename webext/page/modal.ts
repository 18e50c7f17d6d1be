// What a modal dialog keeps out of reach.
import { closest, elementAt, encloses, isVisible, knownRoots, lineage } from "./dom.ts";
import { queryAll } from "./roots.ts";
import { middleOf } from "./spots.ts";

/** The layer that shuts the page off: one that spans the window, or the root of a page that takes no pointer input. */
function backdrop(): Element | undefined {
  if (document.body && getComputedStyle(document.body).pointerEvents === "none") return document.documentElement;
  return lineage(elementAt(2, innerHeight / 2)).find((at) => {
    const { width, height } = at.getBoundingClientRect();
    return (
      /fixed|absolute/.test(getComputedStyle(at).position) && width > innerWidth * 0.9 && height > innerHeight * 0.9
    );
  });
}

/** The native modal dialog that is in front, outside which everything is inert. */
export function topModal(): Element | undefined {
  // A hit on a native dialog's backdrop is a hit on the dialog, which tells the top one of several.
  return closest(elementAt(2, 2), ":modal") ?? queryAll("dialog:modal").findLast(isVisible);
}

/** Leaves out the elements that are inert, or behind an open modal dialog. */
export function withinReach(elements: Element[]): Element[] {
  const live = elements.filter((element) => !closest(element, "[inert]") || closest(element, ":modal"));
  const dialogs = knownRoots()
    .flatMap((root) => [...root.querySelectorAll("dialog[open],[role=dialog],[role=alertdialog]")])
    .filter(isVisible);
  if (dialogs.length === 0) return live;
  const top = topModal();
  if (top) return live.filter((element) => encloses(top, element));
  const layer = backdrop();
  if (!layer) return live;
  const isInFront = (element: Element): boolean => {
    const { x, y } = middleOf(element.getBoundingClientRect());
    return encloses(element, elementAt(x, y));
  };
  const holders = layer === document.documentElement ? dialogs : [layer, ...dialogs];
  // A dialog's lists and menus are often drawn outside it.
  return live.filter((element) => holders.some((holder) => encloses(holder, element)) || isInFront(element));
}
