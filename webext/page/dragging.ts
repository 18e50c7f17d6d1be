// One drag, as this frame sees it: what was picked up, where to take it, and how it ended.
import { nextFrame } from "../../extractors/next-frame.ts";
import { aimAt, expose } from "./aim.ts";
import { awaitDrawing, startWatching } from "./changes.ts";
import { encloses } from "./dom.ts";
import { type Destination, type Landing, landing, Source } from "./landing.ts";
import { likenessOf } from "./likeness.ts";
import { describe } from "./names.ts";
import { areAlike, directionOf, itemOf, neighbourOf, Place, panesAround, type Side, scrollOf } from "./places.ts";
import { Refusal } from "./refusal.ts";
import { isWithin, middleOf, type Point, scrollToPoint } from "./spots.ts";
import { heldElement, hold, type LocalTarget } from "./target.ts";

/** How far a drag of the browser's own kind, with a payload, has come. */
export type DragState = "none" | "started" | "dropped";

const LIFETIME_MS = 60_000;
const SETTLE_MS = 1000;
/** How far from an item's middle "before" and "after" lie. In a tree, the middle half means "into". */
const EDGE = 0.35;
/** Libraries scroll by themselves while the pointer is this near to a pane's edge. */
const SCROLLING_MARGIN = 0.22;

interface Goal extends Destination {
  /** Where the pointer is headed, in the viewport as it is scrolled now. */
  point: () => Point;
}

let source: Source | undefined;
let goal: Goal | undefined;
let chosen: { element: Element; side: Side | ""; offset: Point; exact: boolean } | undefined;
let pageBefore = "";
let state: DragState = "none";
let listening = new AbortController();

function listen(): void {
  listening.abort();
  listening = new AbortController();
  state = "none";
  const options = { capture: true, signal: AbortSignal.any([listening.signal, AbortSignal.timeout(LIFETIME_MS)]) };
  const start = (event: Event): void => {
    // The page's own listeners, which may cancel the drag, have yet to run.
    setTimeout(() => {
      if (!event.defaultPrevented && state === "none") state = "started";
    });
  };
  const drop = (): void => {
    state = "dropped";
  };
  addEventListener("dragstart", start, options);
  addEventListener("drop", drop, options);
}

/** The destination is found first: once the drag is on, copies of the source cover it and share its words. */
async function chooseDestination(target: LocalTarget, side: Side | "", position: Point | null): Promise<string> {
  const element = hold(target);
  const spot = position ? await aimAt(element, { position }) : expose(element).spot;
  const box = element.getBoundingClientRect();
  chosen = { element, side, offset: { x: spot.x - box.x, y: spot.y - box.y }, exact: position !== null };
  return describe(element);
}

/** Notes how things stand just before the press. Returns whether the source is on the wanted side already. */
function beginDrag(grip: Point | null, hasDestination: boolean): boolean {
  if (hasDestination && !chosen?.element.isConnected)
    throw new Refusal("not_found", "lost its destination, which the page drew anew.");
  source = grip ? new Source(heldElement(), grip) : undefined;
  goal = undefined;
  pageBefore = likenessOf(document.documentElement);
  listen();
  if (!grip) startWatching();
  if (!chosen || !hasDestination) return false;
  const { element, side, offset, exact } = chosen;
  const [item, carried] = [itemOf(element), source?.item.now];
  const isPeer = !exact && carried !== undefined && carried !== item && areAlike(carried, item);
  const place = new Place(side || isPeer ? item : element);
  goal = { place, side, isPeer, exact, offset, ...surroundings(place), point: () => offset };
  headFor(goal);
  const neighbour = side && neighbourOf(item, side);
  return Boolean(neighbour && neighbour === carried);
}

/** The widest part of the page that holds the destination and not the source, such as a heading's column. */
function surroundings(place: Place): Pick<Destination, "zone" | "contents" | "likeness" | "neighbours"> {
  const element = place.now ?? document.documentElement;
  let zone = element;
  const held = source?.held.now;
  while (held && zone.parentElement && !encloses(zone.parentElement, held)) zone = zone.parentElement;
  const neighbours = new Set(element.parentElement?.children);
  return { zone, contents: zone.textContent, likeness: likenessOf(element), neighbours };
}

/** Fixes the goal at the destination's present place. Items make way as the drag passes, and are not chased. */
function headFor(to: Goal): void {
  const element = to.place.now;
  if (!element) return;
  const box = element.getBoundingClientRect();
  const spot = to.side || to.isPeer ? spotInList(element, to.side) : { x: box.x + to.offset.x, y: box.y + to.offset.y };
  const panes = panesAround(element);
  const then = scrollOf(panes);
  to.point = () => {
    const now = scrollOf(panes);
    return { x: spot.x + then.x - now.x, y: spot.y + then.y - now.y };
  };
}

function spotInList(item: Element, side: Side | ""): Point {
  const box = item.getBoundingClientRect();
  const [middle, along] = [middleOf(box), directionOf(item)];
  const from = source ? middleOf(source.item.oldBox) : middle;
  // To take an item's place, pass its middle: many lists insert at whichever edge is nearer.
  const onwards = source?.item.parent === item.parentElement && ahead(middle, from, along) > 0 ? 0.1 : -0.1;
  const reach = side ? (side === "before" ? -EDGE : EDGE) : onwards;
  // An item that is held by a handle at its edge stays in line with the list.
  const grip = source?.gripInItem ?? { x: 0.5, y: 0.5 };
  return along.x
    ? { x: middle.x + along.x * reach * box.width, y: box.y + grip.y * box.height }
    : { x: box.x + grip.x * box.width, y: middle.y + reach * box.height };
}

function ahead(point: Point, of: Point, along: Point): number {
  return (point.x - of.x) * along.x + (point.y - of.y) * along.y;
}

/** Waits until the page has drawn its answer, and nothing is sliding into place. */
async function settle(): Promise<void> {
  const end = performance.now() + SETTLE_MS;
  const isSliding = (animation: Animation): boolean =>
    animation.playState === "running" && Number(animation.effect?.getComputedTiming().endTime) <= SETTLE_MS;
  await awaitDrawing();
  do await nextFrame();
  while (document.getAnimations().some(isSliding) && performance.now() < end);
}

function currentGoal(): Goal {
  if (!goal) throw new Refusal("not_found", "The destination went away with its page.", { final: true });
  return goal;
}

function heading(): Point {
  return currentGoal().point();
}

/** Where the pointer must go next, scrolled into view. With `arrived`, it looks first at how the page has made way. */
async function steer(arrived: boolean): Promise<Point> {
  const goal = currentGoal();
  if (arrived) await settle();
  const element = goal.place.now;
  if (!element) return goal.point();
  const box = element.getBoundingClientRect();
  if (arrived && goal.side) {
    const isAfter = ahead(goal.point(), middleOf(box), directionOf(element)) > 0;
    if (isAfter !== (goal.side === "after")) headFor(goal);
  } else if (arrived && !goal.isPeer && !isWithin(goal.point(), box) && !source?.item.isRefiled) headFor(goal);
  scrollToPoint(element.parentElement ?? element, goal.point, SCROLLING_MARGIN);
  return goal.point();
}

async function dragState(): Promise<DragState> {
  await new Promise((resolve) => setTimeout(resolve));
  return state;
}

/** `distance` is how far a drag with no destination went. */
async function dragOutcome(distance: Point | null): Promise<Landing> {
  await settle();
  return landing(source, goal, distance, likenessOf(document.documentElement) !== pageBefore);
}

/** A drag that takes hold of nothing selects the text on its way. */
function endDrag(failed: boolean): void {
  if (failed && source?.hadNoSelection) getSelection()?.removeAllRanges();
  listening.abort();
  [source, goal, chosen, pageBefore] = [undefined, undefined, undefined, ""];
}

export const dragging = { chooseDestination, beginDrag, heading, steer, dragState, dragOutcome, endDrag };
