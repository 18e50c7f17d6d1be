// Where to press so that an element gets the press: in view, uncovered and at rest.

import { nextFrame } from "../../extractors/next-frame.ts";
import { closest, elementAt, encloses, isFrame, isVisible, lineage, parentOf } from "./dom.ts";
import { labelsOf } from "./labels.ts";
import { controlAround, fold } from "./locate.ts";
import { describe } from "./names.ts";
import { list } from "./refs.ts";
import { Refusal } from "./refusal.ts";
import { CONTROLS, isDisabled } from "./roles.ts";
import { bearerOf, middleOf, type Point, scrollToPoint, spotsIn, spotsOn } from "./spots.ts";
import { rangeOfWords } from "./words.ts";

export type { Point };

/** A part of an element: a position from its top left corner, or some of its words. With neither, any part will do. */
export interface Part {
  position?: Point;
  words?: string;
}

const ALIGNMENTS: ScrollLogicalPosition[] = ["center", "end", "start"];
const INLINE_MOTION = /(^|;)\s*(left|top|right|bottom|inset|transform|translate|margin[\w-]*|height|width)\s*:/;

/** Whether a press on `hit` goes to the element. */
export function reaches(element: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (encloses(element, hit) || hit === controlAround(element)) return true;
  // A link inside a label takes the click for itself.
  return labelsOf(element).some((label) => encloses(label, hit) && !encloses(label, closest(hit, CONTROLS) ?? null));
}

/** A spot that reaches the element, away from any other control inside it if there is room. */
function clearSpot(element: Element, surface: Element): Point | undefined {
  let onInnerControl: Point | undefined;
  for (const spot of spotsOn(surface)) {
    const hit = elementAt(spot.x, spot.y);
    if (!hit || !reaches(element, hit)) continue;
    const control = closest(hit, CONTROLS);
    if (!control || control === element || !encloses(element, control) || standsFor(element, control)) return spot;
    onInnerControl ??= spot;
  }
  return onInnerControl;
}

/** A wrapper with nothing to say but what its one control says. */
function standsFor(wrapper: Element, control: Element): boolean {
  return wrapper.querySelectorAll(CONTROLS).length <= 1 && wrapper.textContent.trim() === control.textContent.trim();
}

export function coveredBy(subject: string, hit: Element): Refusal {
  const layer = lineage(hit).find((at) => at.matches("dialog,[role=dialog]") || isFloating(at)) ?? hit;
  const exits = isFrame(hit) ? [] : [...layer.querySelectorAll(CONTROLS)].filter(isVisible).slice(0, 6);
  const next = exits.length > 0 ? "Deal with that first; its controls are:" : "Close that, or wait for it to go.";
  return new Refusal("not_actionable", `(${subject}) is covered by ${describe(layer)}. ${next}`, {
    candidates: list(exits),
  });
}

function isFloating(element: Element): boolean {
  return /^(fixed|sticky)$/.test(getComputedStyle(element).position);
}

/** What lies on top of the element, with the element scrolled to the middle. */
export function coverOf(element: Element): Element | undefined {
  const middle = spotsOn(element).next().value;
  return (middle && elementAt(middle.x, middle.y)) ?? undefined;
}

function findSpot(
  element: Element,
  surfaces: Element[],
  mayScroll: boolean,
): { surface: Element; spot: Point } | undefined {
  for (const block of mayScroll ? [undefined, ...ALIGNMENTS] : [undefined]) {
    for (const surface of surfaces) {
      if (block) bearerOf(surface).scrollIntoView({ block, inline: "center", behavior: "instant" });
      const spot = clearSpot(element, surface);
      if (spot) return { surface, spot };
    }
  }
  if (mayScroll) surfaces[0]?.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return undefined;
}

export function requireVisible(element: Element): Element[] {
  const surfaces = [element, ...labelsOf(element)].filter(isVisible);
  if (surfaces.length > 0) return surfaces;
  throw new Refusal(
    "not_actionable",
    `(${describe(element)}) is hidden. Open the menu or section that holds it first.`,
  );
}

export function requireEnabled(element: Element): void {
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  if (!isDisabled(control)) return;
  throw new Refusal(
    "not_actionable",
    `(${describe(element)}) is disabled. The page may want something else done first.`,
  );
}

/** Scrolls the element clear of whatever lies over it, and says where it can be pressed. */
export function expose(element: Element, mayScroll = true): { surface: Element; spot: Point } {
  const surfaces = requireVisible(element);
  const found = findSpot(element, surfaces, mayScroll);
  if (found) return found;
  const cover = surfaces.map(coverOf).find(Boolean);
  if (cover && !encloses(cover, element)) throw coveredBy(describe(element), cover);
  const why = cover ? "takes no pointer input" : "lies outside the page's visible area";
  throw new Refusal(
    "not_actionable",
    `(${describe(element)}) ${why}. Open what holds it, or use focus and press Enter.`,
  );
}

export function centreOf(element: Element): Point {
  return middleOf(bearerOf(element).getBoundingClientRect());
}

export function apart(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) > 0.25 || Math.abs(a.y - b.y) > 0.25;
}

/** Only an element that something may be moving is worth watching for longer than a frame. */
async function comesToRest(element: Element): Promise<boolean> {
  const ancestors = lineage(element).toArray();
  const animations = ancestors.flatMap((at) => at.getAnimations()).filter(({ playState }) => playState === "running");
  // A button that bounces for ever will never rest; the guard still makes sure that the press lands on it.
  const endless = (animation: Animation): boolean =>
    animation.effect?.getTiming().iterations === Number.POSITIVE_INFINITY;
  if (animations.length > 0 && animations.every(endless)) return true;
  const restless = animations.length > 0 || ancestors.some((at) => INLINE_MOTION.test(at.getAttribute("style") ?? ""));
  const start = centreOf(element);
  for (let frames = restless ? 4 : 1; frames > 0; frames--) {
    await nextFrame();
    if (apart(start, centreOf(element))) return false;
  }
  return true;
}

/** The first of the spots that reaches the element, scrolled to if need be. */
function exposeSpots(element: Element, centre: () => Point, spots: () => Iterable<Point>): Point | undefined {
  for (const margin of [undefined, 0, 0.5]) {
    if (margin !== undefined) scrollToPoint(element, centre, margin);
    for (const spot of spots()) if (reaches(element, elementAt(spot.x, spot.y))) return spot;
  }
  return undefined;
}

function exposePosition(element: Element, { x, y }: Point): Point {
  const box = (): DOMRect => bearerOf(element).getBoundingClientRect();
  const { width, height } = box();
  if (x < 0 || y < 0 || x >= width || y >= height) {
    const size = `${Math.round(width)} by ${Math.round(height)} pixels`;
    throw new Refusal("bad_input", `(${describe(element)}) is ${size}, so ${x},${y} lies outside it.`, { final: true });
  }
  const point = (): Point => ({ x: box().x + x, y: box().y + y });
  const spot = exposeSpots(element, point, () => [point()]);
  if (spot) return spot;
  const cover = elementAt(point().x, point().y);
  if (cover && !encloses(cover, element)) throw coveredBy(describe(element), cover);
  throw new Refusal("not_actionable", `(${describe(element)}) takes no pointer input at ${x},${y}.`);
}

function exposeWords(element: Element, words: string): Point | undefined {
  const range = rangeOfWords(element, words);
  if (!range) return undefined;
  const centre = (): Point => middleOf(range.getBoundingClientRect());
  const spot = exposeSpots(element, centre, () => spotsIn([...range.getClientRects()]));
  if (spot || fold(element.textContent) === fold(words)) return spot;
  const cover = elementAt(centre().x, centre().y);
  // Words that are only clipped, as by an ellipsis, still name their element.
  if (cover && lineage(cover).some((at) => isFloating(at) && !encloses(at, element)))
    throw coveredBy(describe(element), cover);
  return undefined;
}

export async function aimAt(element: Element, { position, words }: Part = {}): Promise<Point> {
  const exposePart = (): Point | undefined =>
    position ? exposePosition(element, position) : words ? exposeWords(element, words) : undefined;
  requireVisible(element);
  const surface = exposePart() ? element : expose(element).surface;
  if (!(await comesToRest(surface)) || !element.isConnected) {
    throw new Refusal(
      "not_actionable",
      `(${describe(element)}) keeps moving. Wait for the page to settle, then try again.`,
    );
  }
  return exposePart() ?? expose(element).spot;
}

/** Whether `cover` is the field's own decoration, such as a placeholder drawn over it. */
export function decorates(cover: Element, field: Element): boolean {
  const wrapper = lineage(parentOf(field))
    .take(3)
    .find((at) => encloses(at, cover));
  const limit = Math.max(field.getBoundingClientRect().height * 2, 80);
  return wrapper !== undefined && !isFloating(cover) && cover.getBoundingClientRect().height <= limit;
}
