// Gets an element ready for the pointer.

import { aimAt, type Part, type Point, requireEnabled } from "./aim.ts";
import { startWatching } from "./changes.ts";
import { closest } from "./dom.ts";
import { arm } from "./guard.ts";
import { isAside, isSelector } from "./locate.ts";
import { describe, textOf } from "./names.ts";
import { Refusal } from "./refusal.ts";
import { CONTROLS } from "./roles.ts";
import type { LocalTarget } from "./target.ts";

export interface Aim {
  point: Point;
  subject: string;
}

/** press: the element must be enabled. */
export type Purpose = "press" | "hover";

/** The part of its element that a target means: the position if one is given, or else a text target's own words. */
export function partMeant(element: Element, { text, plain }: LocalTarget, position: Point | null): Part {
  if (position) return { position };
  const words = text ?? (plain && !(isSelector(plain) && element.matches(plain)) ? plain : undefined);
  if (!words || (element.matches(CONTROLS) && !(element as HTMLElement).isContentEditable)) return {};
  if (closest(element, "[role=tooltip]") && isAside(textOf(element), words)) {
    throw new Refusal("not_found", "is only mentioned in a tooltip. Take a snapshot to see what is there.");
  }
  return { words };
}

export async function aim(element: Element, purpose: Purpose, part: Part = {}): Promise<Aim> {
  if (purpose === "press") requireEnabled(element);
  const point = await aimAt(element, part);
  startWatching();
  arm(element);
  return { point, subject: describe(element) };
}
