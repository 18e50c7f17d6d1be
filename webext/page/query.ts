// Answers to `get` and `is`.

import type { ElementPropertyJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { allRoots, childrenOf, encloses, isRendered, lineage, parentOf, shadowOf, veilsOver } from "./dom.ts";
import { fieldFor, refuse } from "./fields.ts";
import { fold } from "./locate.ts";
import { rawValue } from "./names.ts";
import { isDisabled } from "./roles.ts";
import { shown, withoutSecrets } from "./secrets.ts";
import { isSeen, speakersIn, unseenSpeakersIn } from "./sight.ts";
import { undrawnIn } from "./undrawn.ts";
import { findWidget, requireWidget } from "./widgets/table.ts";
import { canvasScreens, terminal } from "./widgets/terminal.ts";
import type { Contents } from "./widgets/widget.ts";

const STYLES = `display position visibility opacity z-index overflow width height margin padding border border-radius
  color background-color font-family font-size font-weight line-height text-align cursor`.split(/\s+/);

function spaced(text: Text): string {
  const holder = parentOf(text);
  const style = holder && getComputedStyle(holder);
  if (style && style.visibility !== "visible") return "";
  return style?.whiteSpaceCollapse === "preserve" ? text.data : text.data.replace(/\s+/g, " ");
}

/** innerText, which stops at shadow roots, continued through them. It leaves out the own words of `muted` elements. */
function renderedText(element: Element, muted: Element[] = []): string {
  const silent = new Set(muted);
  const aroundSilent = new Set(muted.flatMap((at) => lineage(at).toArray()));
  const hosts = allRoots().flatMap((root) => (root instanceof ShadowRoot ? root.host : []));
  const read = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? spaced(node) : "";
    if (!isRendered(node)) return "";
    if (node.localName === "br") return "\n";
    const isComposed =
      aroundSilent.has(node) ||
      node.localName === "slot" ||
      node.querySelector("slot") ||
      hosts.some((host) => node.contains(host));
    const isHeard = (child: Node): boolean => child instanceof Element || !silent.has(node);
    const text =
      isComposed || !(node instanceof HTMLElement)
        ? [...childrenOf(node)].filter(isHeard).map(read).join("")
        : node.innerText;
    const { display } = getComputedStyle(node);
    if (display === "table-cell") return text.trim() + (node.nextElementSibling ? "\t" : "");
    return /^(inline|contents)/.test(display) ? text : `\n${text}\n`;
  };
  return isRendered(element)
    ? read(element)
        .replace(/ *\n\s*\n */g, "\n")
        .trim()
    : element.textContent.trim();
}

export function showsText(text: string): boolean {
  const holds = (shown: string): boolean => fold(shown).includes(fold(text));
  if (document.body === null) return false;
  // The quick reading includes what is transparent or clipped, so only a match is looked at closely.
  return (
    (holds(renderedText(document.body)) && holds(seenText(document.body, fold(text)))) || canvasScreens().some(holds)
  );
}

/** The page's text without the unseen pieces that could be a part of `wanted`. */
function seenText(body: Element, wanted: string): string {
  const words = wanted.split(" ");
  const mayBePart = (speaker: Element): boolean => {
    const own = fold([...childrenOf(speaker)].map((node) => (node instanceof Text ? node.data : "")).join(" "));
    return wanted.includes(own) || words.some((word) => own.includes(word));
  };
  const isUnseen = (speaker: Element): boolean =>
    getComputedStyle(speaker).display === "contents" ? veilsOver(speaker).length > 0 : !isSeen(speaker);
  return renderedText(body, speakersIn(body).filter(mayBePart).filter(isUnseen).toArray());
}

function value(element: Element): string {
  // A checkbox's value is what it submits, and `is checked` gives its state.
  const [field, list] = [findWidget(element, "fill"), findWidget(element, "select")];
  // A list's own input holds only what is being searched for.
  const found = list && (!field || encloses(list.control, field.control)) ? list : field;
  if (found) return shown(found.control, found.widget.read(found.control));
  const other = fieldFor(element, (candidate) => rawValue(candidate) !== undefined);
  if (!other) throw refuse(element, "is not a field, so it has no value. Use get text.");
  return shown(other, rawValue(other) ?? "");
}

/** The text or value of an editor or a terminal, which the page shows only in part. Undefined for anything else. */
export async function wholeContents(element: Element, property: string): Promise<Contents | undefined> {
  const found = property === "value" || property === "text" ? findWidget(element, "fill") : undefined;
  if (!found?.widget.readWhole) return undefined;
  // The text of a wrapper or of one line is what it shows.
  const isMeant =
    property === "value" || found.control === element || (found.widget === terminal && renderedText(element) === "");
  if (!isMeant) return undefined;
  const contents = await found.widget.readWhole(found.control);
  return { ...contents, text: shown(found.control, contents.text) };
}

/** The text that shows, and a note on what does not. */
export function answerText(element: Element): { property: ElementPropertyJson; note?: string } {
  if (element.matches("input,textarea")) return { property: { content: value(element) }, note: undrawnIn(element) };
  const unseen = unseenSpeakersIn(element);
  const seen = isRendered(element) ? renderedText(element, unseen) : "";
  const content = seen || renderedText(element);
  const isHidden = content !== seen && !element.matches("option,optgroup,title,script,style");
  const isCut = unseen.length > 0 && seen !== "" && seen !== renderedText(element);
  const notes = [
    isHidden && "⚠ This text is not visible on the page.",
    isCut && "Text that is not visible is left out. `get html` has it.",
    undrawnIn(element),
  ];
  return { property: { content }, note: notes.filter(Boolean).join(" ") || undefined };
}

export function answer(element: Element, property: string, attribute: string): ElementPropertyJson {
  switch (property) {
    case "html":
      return {
        content: element.matches("textarea")
          ? value(element)
          : withoutSecrets(element.innerHTML || (shadowOf(element)?.innerHTML ?? "")),
      };
    case "value":
      return { content: value(element) };
    case "attr": {
      const text = element.getAttribute(attribute);
      if (text === null) return { absent: true };
      return { content: attribute.toLowerCase() === "value" ? shown(element, text) : text };
    }
    case "box": {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { box: { x, y, width, height } };
    }
    case "styles": {
      const style = getComputedStyle(element);
      return { styles: { entries: STYLES.map((name) => ({ name, content: style.getPropertyValue(name) })) } };
    }
    case "visible":
      return { state: isSeen(element) };
    case "enabled":
      return { state: !isDisabled(element) };
    default: {
      const { widget, control } = requireWidget(element, "check");
      return { state: widget.read(control) === "true" };
    }
  }
}
