// Picks what a report shows of all that appeared: errors and output, then fields and submit buttons, then toolbars.

import type { PageNodeJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { clickableBecause } from "./clickable.ts";
import { allElements, clip, closest, encloses, isVisible, lineage, parentOf, squeeze } from "./dom.ts";
import { withoutPause } from "./long-look.ts";
import { nameOf, textOf } from "./names.ts";
import { enrol, lineFor } from "./refs.ts";
import { CONTROLS, FIELD_ROLES, roleOf } from "./roles.ts";
import { formSubmittedBy } from "./validation.ts";

const MAX_CONTROLS = 12;
/** More fields than this would crowd out the buttons that send them. */
const MAX_LEADING_FIELDS = 7;
const MAX_TEXTS = 4;
/** Bounds the work on a page that has drawn itself anew. */
const MAX_EXAMINED = 1500;
const MIN_TOOLBAR = 5;

const ERRORS = "[role=alert],[aria-live=assertive],[class*=error i],[class*=invalid i],[class*=danger i]";
const OUTPUT = "output,pre,samp,[role=status],[role=log],[aria-live=polite]";
const DIALOGS = "dialog,[role=dialog],[role=alertdialog]";
const WORD = /[\p{L}\p{N}]/u;

const RANK = { title: 0, invalid: 1, field: 2, submit: 3, other: 4, surplusField: 5, tool: 6 };

function isTool(element: Element, role: string): boolean {
  if (closest(element, "[role=toolbar]")) return true;
  if (role !== "button") return false;
  const neighbours = [...(element.parentElement?.children ?? [])].filter((other) => roleOf(other) === "button");
  return neighbours.length >= MIN_TOOLBAR || !WORD.test(element.textContent || (element.getAttribute("value") ?? ""));
}

function rankOf(element: Element, firstHeading: Element | undefined): number {
  const role = roleOf(element);
  if (element === firstHeading || element.matches(DIALOGS)) return RANK.title;
  if (element.ariaInvalid === "true") return RANK.invalid;
  if (closest(element, "[role=toolbar]")) return RANK.tool;
  if (FIELD_ROLES.has(role)) return RANK.field;
  // A toolbar's buttons often lack type=button, but they show no words.
  if (formSubmittedBy(element) && (element.localName === "input" || WORD.test(element.textContent))) return RANK.submit;
  return isTool(element, role) ? RANK.tool : RANK.other;
}

function mostTelling(controls: Element[]): Element[] {
  const firstHeading = controls.find((control) => roleOf(control) === "heading");
  let fields = 0;
  const ranked = controls.slice(0, MAX_EXAMINED).map((element) => {
    const rank = rankOf(element, firstHeading);
    return { element, rank, claim: rank === RANK.field && ++fields > MAX_LEADING_FIELDS ? RANK.surplusField : rank };
  });
  const chosen = ranked.sort((a, b) => a.claim - b.claim).slice(0, MAX_CONTROLS);
  return chosen.sort((a, b) => a.rank - b.rank).map(({ element }) => element);
}

/** The elements that take clicks without a role, each with the reason. */
function rolelessControls(elements: Element[]): Map<Element, string> {
  const found = new Map<Element, string>();
  for (const element of elements) {
    const parent = parentOf(element);
    const why = parent && clickableBecause(element, getComputedStyle(element), getComputedStyle(parent).cursor);
    if (why && isVisible(element) && !closest(element, CONTROLS) && !element.querySelector(CONTROLS))
      found.set(element, why);
  }
  return found;
}

/** A menu item around a link of the same words is one thing to click, and so is a heading around one. */
function withoutWrappers(controls: Element[]): Element[] {
  const all = new Set(controls);
  for (const inner of controls.slice(0, MAX_EXAMINED)) {
    const words = squeeze(inner.textContent);
    const outer = lineage(parentOf(inner))
      .take(3)
      .find((ancestor) => all.has(ancestor));
    if (!words || !outer || squeeze(outer.textContent) !== words) continue;
    if (outer.matches(DIALOGS) || FIELD_ROLES.has(roleOf(outer))) continue;
    all.delete(roleOf(outer) === "heading" ? outer : inner);
  }
  return [...all];
}

function textsOf(regions: Element[], within: Element[], controls: Element[]): PageNodeJson[] {
  const errors = within.filter((element) => element.matches(ERRORS) && !element.querySelector(CONTROLS));
  const isError = (region: Element): boolean => region.matches(ERRORS) || closest(region, "[role=alert]") !== undefined;
  const urgent = new Set([
    ...errors,
    ...regions.filter(isError),
    ...within.filter((element) => element.matches(OUTPUT)),
    ...regions.filter((region) => closest(region, OUTPUT)),
  ]);
  const texts: string[] = [];
  const told: Element[] = [];
  for (const element of new Set([...urgent, ...regions])) {
    if (texts.length === MAX_TEXTS) break;
    // A field's own contents are reported by the step that filled it, which knows whether they are secret.
    if (!element.checkVisibility({ visibilityProperty: true }) || closest(element, "textarea,select,[contenteditable]"))
      continue;
    if (told.some((other) => encloses(other, element))) continue;
    const text = squeeze(textOf(element, 400));
    const related = [...told, ...controls].filter((other) => element.contains(other) || other.contains(element));
    if (related.some((other) => other.matches(CONTROLS) && other.contains(element))) continue;
    const said = related.slice(0, 50).filter((other) => !other.matches(DIALOGS));
    const rest = said.reduce((left, other) => left.replace(squeeze(textOf(other, 400)), ""), text);
    const line = clip(text, urgent.has(element) ? 300 : 160);
    // Pages repeat a message in a live region, for screen readers.
    if (!WORD.test(rest) || texts.includes(line)) continue;
    texts.push(line);
    told.push(element);
  }
  return texts.map((name) => ({ role: "StaticText", name }));
}

/**
 * Words what is new. `regions` are the outermost elements that were added, revealed or rewritten, and `fresh` all that
 * were added or revealed. `appeared` are the new controls, and `present` all controls that are shown.
 */
export function tell(
  regions: Element[],
  fresh: Set<Element>,
  appeared: Element[],
  present: Element[],
): { appeared: PageNodeJson[]; moreAppeared: number } {
  const within = regions.flatMap((region) => [region, ...allElements(region)]).slice(0, MAX_EXAMINED);
  const isFresh = (element: Element): boolean => lineage(element).some((ancestor) => fresh.has(ancestor));
  const newElements = within.filter(isFresh);
  const roleless = rolelessControls(newElements);
  const all = [...new Set([...appeared, ...roleless.keys()])];
  const controls = withoutWrappers(all);
  const shown = mostTelling(controls);
  // A new row's buttons are look-alikes of the old rows', so those are needed to give them a context.
  const words = new Set(shown.map((element) => element.textContent));
  const peers = present.filter((element) => words.has(element.textContent) && !shown.includes(element));
  const listed = [...shown, ...peers.slice(0, 100)].map((element) => {
    const node = lineFor(element);
    const why = roleless.get(element);
    if (why) node.clickable = why;
    if (why && !node.name) node.value = nameOf(element, "generic");
    return { element, node };
  });
  return {
    appeared: [...textsOf(regions, newElements, all), ...withoutPause(enrol(listed)).slice(0, shown.length)],
    moreAppeared: controls.length - shown.length,
  };
}
