// Serialises a document as it is rendered: shadow roots flattened, and what a reader could not see left out.
import { Fault } from "../bridge/wire/fault.ts";
import { OUTSIDE, type Surroundings, stylingOf } from "./capture-style.ts";
import { isLegible, remarkOnShelved, type Sight, sightOf } from "./capture-visibility.ts";

/** The HTML of one frame. The content of slots[i] belongs after parts[i]. */
export interface Capture {
  parts: string[];
  slots: FrameSlot[];
  /** This frame's place in its parent's window.frames, or -1. */
  index: number;
}

export interface FrameSlot {
  index: number;
  url: string;
}

export interface Scope {
  /** The element to capture, in place of the whole document. */
  root?: Element;
  /** HTML to give in place of an element. */
  standIns?: Map<Element, string>;
  /** Spares many captures of one document from working it out anew. */
  sight?: (element: Element) => Sight;
}

export type ShadowOf = (element: Element) => ShadowRoot | null;

const VOID = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const DROPPED = new Set("base canvas link noscript style template".split(" "));
const FRAMES = new Set(["iframe", "frame"]);
/** Scripts that are data: page metadata and TeX. */
const DATA_SCRIPT = /^(application\/ld\+json|math\/tex)/i;
/** What is hidden has already been decided, and what was typed into a field stays in the browser. */
const DROPPED_ATTRIBUTE = /^(on.*|style|hidden|value|checked|srcdoc|srcset|nonce|d)$|[^\w:.-]/;
const NOT_BLANK = /\S/;
const MAX_ATTRIBUTE_LENGTH = 4096;
/** Frames this small are trackers and buttons. */
const MIN_FRAME_PIXELS = 40;
const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function capture(
  document: Document,
  shadowOf: ShadowOf,
  maxLength: number,
  isSecret?: (field: Element) => boolean,
  /** Sentences for the reader, each put after its element. */
  remarks?: Map<Element, string>,
  scope: Scope = {},
): Capture {
  const view = document.defaultView;
  const isTop = view === view?.parent;
  const result: Capture = { parts: [], slots: [], index: view && !isTop ? indexIn(view.parent, view) : -1 };
  const sight = scope.sight ?? sightOf(document);
  let html = isTop && !scope.root ? "<!doctype html>" : "";
  let earlierLength = 0;

  // A stack in place of recursion, because a script can nest elements deeper than the call stack goes.
  const root = scope.root ?? (isTop ? document.documentElement : document.body);
  const stack: (string | { element: Element; parent: Sight; outer: Surroundings })[] = root
    ? [{ element: root, parent: "shown", outer: OUTSIDE }]
    : [];
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (maxLength > 0 && earlierLength + html.length > maxLength) {
      throw new Fault("too_large", `${document.URL} renders more than the limit of ${maxLength >> 20} MB of HTML`);
    }
    if (typeof next === "string") {
      html += next;
      continue;
    }
    const { element: node, parent, outer } = next;
    const standIn = scope.standIns?.get(node);
    if (standIn !== undefined) {
      html += standIn;
      continue;
    }
    const name = nameOf(node);
    if (DROPPED.has(name)) continue;
    if (node instanceof HTMLScriptElement) {
      if (DATA_SCRIPT.test(node.type) && !/<\/script|<!--/i.test(node.text))
        html += `${openTag(node, name)}${node.text}</script>`;
      continue;
    }
    const seen = parent === "verbatim" ? parent : sight(node);
    if (seen === "shelved") html += `<p>(${escapeHtml(remarkOnShelved(node))})</p>`;
    if (seen === "hidden" || seen === "shelved") continue;

    if (FRAMES.has(name)) {
      // A frame's document does not inherit its invisibility.
      if (seen === "textless" || Math.min(node.clientWidth, node.clientHeight) < MIN_FRAME_PIXELS) continue;
      const { src: url, contentWindow } = node as HTMLIFrameElement;
      result.slots.push({ url, index: view && contentWindow ? indexIn(view, contentWindow) : -1 });
      result.parts.push(`${html}<div>`);
      earlierLength += html.length;
      html = "</div>";
      continue;
    }
    const remark = remarks?.get(node);
    if (remark) stack.push(`<p>(${escapeHtml(remark)})</p>`);
    const styling = seen === "verbatim" ? undefined : stylingOf(node, name, outer);
    if (name !== "slot") {
      const tag = name === "frameset" || (name === "body" && !isTop) ? "div" : name;
      if (styling?.startsRow) html += "<br>";
      html += openTag(node, tag, seen === "collapsed", styling?.style);
      if (!VOID.has(tag)) {
        if (styling?.before) html += `<span data-generated>${escapeHtml(styling.before)}</span>`;
        stack.push(`${escapeHtml(styling?.after ?? "")}</${tag}>`);
      }
    }
    if (name === "textarea" && isSecret?.(node)) continue;
    let showsText: boolean | undefined;
    for (const child of renderedChildren(node, shadowOf).reverse()) {
      if (child instanceof Element) stack.push({ element: child, parent: seen, outer: styling?.inner ?? outer });
      else if (child instanceof Text && seen !== "textless") {
        const { data } = child;
        if (seen === "shown" && NOT_BLANK.test(data)) showsText ??= isLegible(node);
        if (showsText !== false) stack.push(escapeHtml(data));
      }
    }
  }
  result.parts.push(html);
  return result;
}

/** A form's fields shadow its properties: with <input name="localName">, form.localName is that input. */
function nameOf(element: Element): string {
  return element instanceof HTMLFormElement ? "form" : element.localName;
}

function renderedChildren(element: Element, shadowOf: ShadowOf): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const parent = shadowOf(element) ?? element;
  const first =
    parent instanceof HTMLFormElement ? Reflect.get(Node.prototype, "firstChild", parent) : parent.firstChild;
  const children: Node[] = [];
  for (let child = first; child; child = nextOf(child)) children.push(child);
  return children;
}

function nextOf(node: Node): ChildNode | null {
  return node instanceof HTMLFormElement ? Reflect.get(Node.prototype, "nextSibling", node) : node.nextSibling;
}

const { getAttribute, getAttributeNames } = Element.prototype;

function openTag(element: Element, name: string, unfold = false, style = ""): string {
  let tag = style ? `<${name} style="${style}"` : `<${name}`;
  // Reading `attributes` would make an object for each.
  for (const key of getAttributeNames.call(element)) {
    if (DROPPED_ATTRIBUTE.test(key) || (unfold && key === "aria-hidden")) continue;
    const value = getAttribute.call(element, key) ?? "";
    if (value.length > MAX_ATTRIBUTE_LENGTH) continue;
    tag += ` ${key}="${escapeHtml(key === "href" || key === "src" ? absolute(value, element) : value)}"`;
  }
  if (element instanceof HTMLInputElement && element.checked) tag += " checked";
  const isNumbered =
    element instanceof HTMLLIElement || element instanceof HTMLProgressElement || element instanceof HTMLMeterElement;
  if (isNumbered && element.hasAttribute("value")) tag += ` value="${element.value}"`;
  return `${tag}>`;
}

/** A frame's links would otherwise be read against the URL of the page around it. */
function absolute(url: string, element: Element): string {
  return /^(#|https?:\/\/)/.test(url) ? url : (URL.parse(url, element.baseURI)?.href ?? url);
}

function indexIn(parent: Window, child: Window): number {
  for (let i = 0; i < parent.length; i++) if (parent[i] === child) return i;
  return -1;
}

export function escapeHtml(text: string): string {
  return /[&<>"]/.test(text) ? text.replace(/[&<>"]/g, (character) => ESCAPES[character] ?? character) : text;
}
