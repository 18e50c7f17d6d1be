// Elements that take clicks without saying so by a role.

import { knownRoots, parentOf } from "./dom.ts";
import { remembered } from "./pass.ts";
import { CONTROLS } from "./roles.ts";

const MAX_TEXT = 200;
const listening = new WeakSet<Element>();

/** Listeners cannot be seen from this world. The worker finds them and sends each element this event. */
export function noteListeners(eventName: string): void {
  // From outside a closed root, an event seems to come from its host.
  for (const root of knownRoots()) root.addEventListener(eventName, note, true);
}

let innermost: EventTarget | undefined;

/** Each root on the event's way sees it, the innermost last. */
function note(event: Event): void {
  [innermost] = event.composedPath();
  queueMicrotask(() => innermost instanceof Element && listening.add(innermost));
}

const isList = remembered((element: Element): boolean => {
  const items = [...element.children];
  return (
    (element.matches("ul,ol,tbody") || items.length > 2) &&
    items.every((item) => item.localName === items[0]?.localName && /^(li|tr|div)$/.test(item.localName))
  );
});

/** A list with one listener for all of its items. */
function delegates(element: Element): boolean {
  return listening.has(element) && isList(element);
}

/** Says why the element counts as clickable, or returns "". */
export function clickableBecause(element: Element, style: CSSStyleDeclaration, parentCursor: string): string {
  if (element === document.body || element === document.documentElement) return "";
  if (element instanceof HTMLLabelElement && element.control) return "";
  if (style.cursor === "pointer" && parentCursor !== "pointer") return "cursor:pointer";
  if (element.hasAttribute("onclick")) return "onclick";
  if (element.getAttribute("draggable") === "true") return "draggable";
  const parent = element.parentElement ?? parentOf(element);
  const listens = listening.has(element) ? !delegates(element) : parent !== null && delegates(parent);
  const focusable = Number(element.getAttribute("tabindex") ?? -1) >= 0;
  if (!listens && !focusable) return "";
  // A listener on a large container is there for the controls inside it.
  if (element.querySelector(CONTROLS) || element.textContent.length > MAX_TEXT) return "";
  return listens ? "listener" : "tabindex";
}
