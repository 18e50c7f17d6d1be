// A part of the page in a form that can be compared before and after a gesture.
import { allElements, closest } from "./dom.ts";

const STATE = "d points x y cx cy r x1 y1 x2 y2 width height transform src aria-valuenow aria-selected".split(" ");
const GEOMETRY = "left top right bottom width height transform translate rotate flex-basis background-position".split(
  " ",
);

/** Undefined for a canvas that cannot be read: one that shows another site's picture, or one that seems blank, as with WebGL. */
export function pictureOf(canvas: HTMLCanvasElement): string | undefined {
  const blank = Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height });
  try {
    const picture = canvas.toDataURL();
    return picture === blank.toDataURL() ? undefined : picture;
  } catch {
    return undefined;
  }
}

/** Drag libraries tell screen readers of every drag, also of one that did nothing. */
function isAnnouncement(element: Element): boolean {
  const region = closest(element, "[aria-live],[role=status],[role=log],[role=alert]");
  return region !== undefined && (region.clientWidth <= 1 || region.clientHeight <= 1);
}

function lineOf(element: Element): string {
  const text = [...element.childNodes].map((node) => (node instanceof Text ? node.data.trim() : "")).join("");
  const style = element.hasAttribute("style") ? (element as HTMLElement).style : undefined;
  const parts = [
    text && !element.matches("style,script") ? text : "",
    element.matches("input,textarea") ? (element as HTMLInputElement).value : "",
    element instanceof HTMLCanvasElement ? pictureOf(element) : "",
    ...STATE.map((name) => element.getAttribute(name)),
    ...GEOMETRY.map((name) => style?.getPropertyValue(name)),
  ].filter(Boolean);
  return parts.length > 0 && !isAnnouncement(element) ? `${parts.join(" ")}\n` : "";
}

/** The texts, values, pictures and set geometry in the element. Classes are left out: they change with mere hovering. */
export function likenessOf(root: Element): string {
  return [root, ...allElements(root)].map(lineOf).join("");
}
