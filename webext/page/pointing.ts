// Gets an element ready for the pointer.

import { aimAt, type Point, requireEnabled } from "./aim.ts";
import { startWatching } from "./changes.ts";
import { arm } from "./guard.ts";
import { describe } from "./names.ts";

export interface Aim {
  point: Point;
  subject: string;
}

/** press: the element must be enabled, and the press is guarded. drop: the pointer is already holding something. */
export type Purpose = "press" | "hover" | "drop";

export async function aim(element: Element, purpose: Purpose): Promise<Aim> {
  if (purpose === "press") requireEnabled(element);
  const point = await aimAt(element);
  if (purpose !== "drop") {
    startWatching();
    arm(element);
  }
  return { point, subject: describe(element) };
}
