// Drags as a hand does: press, hold, set off slowly, travel, linger, let go. Then it looks at where things landed.
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, DragStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Point } from "../../page/aim.ts";
import type { Landing } from "../../page/landing.ts";
import type { Side } from "../../page/places.ts";
import type { Aim } from "../../page/pointing.ts";
import { listen } from "../browser/debugger.ts";
import { sleep } from "../browser/wait.ts";
import { frameAt, toTab } from "./frames.ts";
import { modifierKeys } from "./keyboard.ts";
import { down, move, up } from "./mouse.ts";
import { approach, pointOf } from "./pointer.ts";
import { type Frame, type Step, unlessGone } from "./step.ts";
import { onTarget, poll } from "./target.ts";

/** Libraries that tell a drag from a click by time wait for up to half a second. */
const HOLD_MS = 550;
/** Others wait for a distance, and begin at the move after it. */
const FIRST_PIXELS = [2, 6, 11, 17];
const MOVES = 8;
/** Some look at the pointer on a timer, and ignore it while their items slide. */
const LINGER_MS = 70;
const MAX_CORRECTIONS = 4;
/** How long a page may take to show a drop, or to take it back. */
const EFFECT_MS = 1000;

interface End {
  frame: Frame;
  subject: string;
}

/** The pressed pointer. Once the page starts a drag of the browser's own kind, moves become drag events. */
class Hand {
  payload: Protocol.Input.DragData | undefined;
  readonly #step: Step;
  #entered = false;

  constructor(step: Step) {
    this.#step = step;
  }

  async moveTo(point: Point): Promise<void> {
    if (!this.payload) return move(this.#step, point);
    Object.assign(this.#step.tab.pointer, point);
    if (!this.#entered) await this.send("dragEnter");
    this.#entered = true;
    await this.send("dragOver");
    // Chrome paces mouse moves by frames, but not these.
    await sleep(16, this.#step.signal);
  }

  async travel(to: Point): Promise<void> {
    const from = { ...this.#step.tab.pointer };
    for (let done = 1; done <= MOVES; done++) await this.moveTo(between(from, to, done / MOVES));
    for (const tremor of [1, 0]) {
      await sleep(LINGER_MS, this.#step.signal);
      await this.moveTo(between(to, from, tremor / Math.max(1, distance(from, to))));
    }
  }

  async send(type: Protocol.Input.DispatchDragEventRequest["type"]): Promise<void> {
    const { pointer, modifiers } = this.#step.tab;
    if (!this.payload) return;
    await this.#step.send("Input.dispatchDragEvent", {
      type,
      x: pointer.x,
      y: pointer.y,
      data: this.payload,
      modifiers,
    });
  }
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function between(from: Point, to: Point, fraction: number): Point {
  return { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction };
}

export async function drag(step: Step, input: DragStep): Promise<ActedJson> {
  const { destination, side } = input;
  const { from, to, start, isThere } = await onTarget(step, input.source, async (frame, target) => {
    const to =
      destination &&
      (await onTarget(step, destination, async (frame, target) => ({
        frame,
        subject: await frame.page.chooseDestination(target, side as Side | "", pointOf(input.position)),
      })));
    const aim = (await frame.page.aim(target, "hover", pointOf(input.from))) as Aim;
    const start = await approach(step, frame, aim);
    await frame.page.disarm();
    const isThere = await frame.page.beginDrag(aim.point, to?.frame.id === frame.id);
    if (to && to.frame.id !== frame.id) await to.frame.page.beginDrag(null, true);
    return { from: { frame, subject: aim.subject }, to, start, isThere };
  });
  const { by } = input;
  const end = pointOf(input.to) ?? (by ? { x: start.x + by.x, y: start.y + by.y } : null);
  const frames = to && to.frame.id !== from.frame.id ? [from.frame, to.frame] : [from.frame];
  step.subject = `${from.subject} ${to ? `${side || "to"} ${to.subject}` : by ? `by ${by.x},${by.y}` : `to ${end?.x},${end?.y}`}`;
  let failed = true;
  try {
    if (isThere) return { note: "It was there already." };
    if (end) await requireReachable(step, end);
    step.readsBack = true;
    for (const frame of frames) step.deliverTo(frame);
    const isNative = await carry(step, input, from.frame, end ?? (to as End).frame);
    const acted = await judge(step, frames, end && { x: end.x - start.x, y: end.y - start.y }, isNative, to);
    failed = false;
    return acted;
  } finally {
    await Promise.allSettled(frames.map(({ page }) => page.endDrag(failed)));
  }
}

async function requireReachable(step: Step, { x, y }: Point): Promise<void> {
  const { clientWidth, clientHeight } = (await step.send("Page.getLayoutMetrics")).cssLayoutViewport;
  if (x < 0 || y < 0 || x >= clientWidth || y >= clientHeight) {
    const size = `${clientWidth} by ${clientHeight} pixels`;
    throw new Fault(
      "bad_input",
      `The drag would end at ${x},${y}, outside the viewport of ${size}. Scroll first, or drag in stages.`,
    );
  }
  // The frame at that point gets input too, so it must pass the gate.
  await frameAt(step, { x, y });
}

/** Takes what is under the pointer to a point, or to the destination in a frame. Returns whether the drag had a payload. */
async function carry(step: Step, input: DragStep, home: Frame, end: Point | Frame): Promise<boolean> {
  const start = { ...step.tab.pointer };
  const hand = new Hand(step);
  const keys = modifierKeys(step, input.modifiers);
  const stop = listen(step.tab.chromeId, "Input.dragIntercepted", ({ data }) => {
    hand.payload = data;
  });
  const steer = async (arrived: boolean): Promise<Point> =>
    "page" in end ? toTab(step, end, await end.page.steer(arrived), true) : end;
  let done = false;
  try {
    // Otherwise the system's own drag would start, and follow the user's real mouse.
    await step.send("Input.setInterceptDrags", { enabled: true });
    await Promise.all([...keys.down(), down(step, "left")]);
    await sleep(input.holdMs || HOLD_MS, step.signal);
    // The drag must begin before the destination is scrolled into view.
    const heading = "page" in end ? await toTab(step, end, await end.page.heading(), false) : end;
    const length = Math.max(1, distance(start, heading));
    for (const pixels of FIRST_PIXELS) await hand.moveTo(between(start, heading, Math.min(1, pixels / length)));
    if ((await home.page.dragState()) === "started") await poll(step, EFFECT_MS, async () => hand.payload);
    let point = await steer(false);
    for (let tries = 0; tries <= MAX_CORRECTIONS; tries++) {
      await hand.travel(point);
      point = await steer(true);
      if (distance(point, step.tab.pointer) < 2) break;
    }
    await hand.moveTo(point);
    done = true;
    await hand.send("drop");
    return hand.payload !== undefined;
  } finally {
    stop();
    const putBack = done ? undefined : hand.payload ? hand.send("dragCancel") : move(step, start);
    await Promise.allSettled([
      putBack,
      up(step, "left"),
      ...keys.up(),
      step.send("Input.setInterceptDrags", { enabled: false }),
    ]);
  }
}

async function judge(
  step: Step,
  frames: Frame[],
  moved: Point | null,
  isNative: boolean,
  to?: End,
): Promise<ActedJson> {
  const look = async (): Promise<Landing> => {
    const seen = await Promise.all(frames.map(({ page }) => unlessGone(page.dragOutcome(moved))));
    const gone: Landing = { kind: "unclear", note: "The page left during the drop." };
    return seen.map((each) => each ?? gone).findLast(({ kind }) => kind !== "still") ?? { kind: "still" };
  };
  const askedForData = (): boolean => step.tab.loading.traffic.askedForDataSince(step.startedAt);
  let landing = await look();
  // A page that saves the move may show it late, or take it back when the answer comes.
  if (landing.kind !== "landed" || askedForData()) {
    await poll(step, EFFECT_MS, async () => {
      landing = await look();
      return landing.kind === "landed" && !askedForData();
    });
  }
  const { kind, note } = landing;
  if (kind === "landed") return { note };
  if (kind !== "still") return { unconfirmed: true, note };
  if (askedForData()) return { unconfirmed: true, note: "The page sent a request, but nothing has moved." };
  if (isNative && to && (await unlessGone(to.frame.page.dragState())) !== "dropped") {
    throw new Fault(
      "not_actionable",
      `${to.subject} did not accept the drop, so nothing moved. Target the drop zone itself.`,
    );
  }
  throw new Fault(
    "not_actionable",
    `Nothing moved or changed after the drag of ${step.subject}. It may have a handle to drag it by, need a longer --hold, or not be allowed there.`,
  );
}
