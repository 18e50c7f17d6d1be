// Editors and terminals hold text that is not in the page. A reading of the page says so, or it would pass for the whole.

import { isRendered } from "./dom.ts";
import { allProxies, surfaceOf } from "./proxy.ts";
import { hasFixedWidthFont, hasMoreThanDrawn, isWindowed } from "./widgets/editor-text.ts";
import { canvasOf, isTerminal } from "./widgets/terminal.ts";

const EDITOR = 'An editor here draws only the lines in view. The browser command "get value" on it gives them all.';
const TERMINAL = 'A terminal here draws on a canvas. The browser command "get value" on it gives its screen.';

/** For each element that shows such a widget, what a reader should be told. */
export function undrawnText(): Map<Element, string> {
  const remarks = new Map<Element, string>();
  if (!document.body) return remarks;
  for (const input of allProxies()) if (canvasOf(input)) remarks.set(surfaceOf(input), TERMINAL);
  for (const surface of undrawnEditors().keys()) remarks.set(surface, EDITOR);
  return remarks;
}

/** The editors that hold more than they draw: for each element that shows one, the element that takes its input. */
export function undrawnEditors(): Map<Element, HTMLElement> {
  const editors = new Map<Element, HTMLElement>();
  for (const input of allProxies()) {
    if (!canvasOf(input) && !isTerminal(input) && showsCode(surfaceOf(input)) && hasMoreThanDrawn(input))
      editors.set(surfaceOf(input), input);
  }
  for (const host of document.querySelectorAll<HTMLElement>("[contenteditable]")) {
    if (host.isContentEditable && isRendered(host) && isWindowed(host)) editors.set(host, host);
  }
  return editors;
}

/** Ordinary pages hide text areas too, for copy buttons and to trap spam. */
function showsCode(surface: Element): boolean {
  const texts = document.createTreeWalker(surface, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const holder = text.parentElement;
    if (holder?.localName === "textarea" || !text.nodeValue?.trim()) continue;
    if (holder && isRendered(holder)) return hasFixedWidthFont(holder);
  }
  return false;
}

/** The remarks on what is inside an element. */
export function undrawnIn(element: Element): string | undefined {
  const inside = [...undrawnText()].filter(([surface]) => element.contains(surface)).map(([, remark]) => remark);
  return [...new Set(inside)].join(" ") || undefined;
}
