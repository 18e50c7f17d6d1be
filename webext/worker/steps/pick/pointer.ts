// Follows the user's pointer through the frames of a tab. What it learns goes only to the overlay, so it passes no gate.

import type { Point } from "../../../page/aim.ts";
import type { ActFunctions } from "../../../page/bundles/act.ts";
import type { PickedMark } from "../../../policy/ledger.ts";
import type { Outline } from "../../../state/pick-messages.ts";
import { ifFrameAnswers, inject } from "../../browser/inject.ts";
import { NEVER } from "../../browser/wait.ts";
import { linkChildren } from "../frames.ts";
import { addressOf, type Frame } from "../step.ts";

export interface Place extends Pick<Frame, "id" | "documentId" | "page"> {
  parent?: Place;
}

/** An element, by the number that its frame gave it. */
export interface Spot {
  frame: Place;
  number: number;
}

export function keyOf({ frame, number }: Spot): string {
  return `${frame.documentId} ${number}`;
}

export class Pointer {
  readonly #tab: { chromeId: number; linkedFrames: Set<string> };

  constructor(chromeId: number) {
    this.#tab = { chromeId, linkedFrames: new Set() };
  }

  async frame(id = 0, parent?: Place): Promise<Place | undefined> {
    const tabId = this.#tab.chromeId;
    const { documentId } = (await chrome.webNavigation.getFrame({ tabId, frameId: id })) ?? {};
    if (!documentId) return undefined;
    return { id, documentId, parent, page: inject<ActFunctions>("act", { tabId, documentId }, NEVER) };
  }

  /** The innermost element at the point. A frame that does not answer is itself the element. */
  async spotAt(top: Place, point: Point): Promise<Spot | undefined> {
    const inner = await this.#childAt(top, point);
    const within = inner && (await ifFrameAnswers(this.spotAt(...inner)));
    const number = within ? null : await top.page.pointedAt(point);
    return number === null ? within : { frame: top, number };
  }

  async wheelAt(top: Place, point: Point, across: number, down: number): Promise<boolean> {
    const inner = await this.#childAt(top, point);
    if (inner && (await ifFrameAnswers(this.wheelAt(...inner, across, down)))) return true;
    return top.page.wheelAt(point, across, down);
  }

  async outline({ frame, number }: Spot): Promise<Outline> {
    const measure = async (): Promise<Outline> => {
      const { label, box } = await frame.page.outlineOf(number);
      if (!box) return { label, box };
      let [from, to]: [Point, Point] = [box, { x: box.x + box.width, y: box.y + box.height }];
      for (let at = frame; at.parent; at = at.parent)
        [from, to] = await Promise.all([at.parent.page.translate(at.id, from), at.parent.page.translate(at.id, to)]);
      return { label, box: { x: from.x, y: from.y, width: to.x - from.x, height: to.y - from.y } };
    };
    return (await ifFrameAnswers(measure())) ?? { label: "", box: null };
  }

  async settle({ frame: { id: frameId, documentId, page }, number }: Spot): Promise<PickedMark> {
    const found = await page.settle(number).catch(() => undefined);
    const details = found && (await chrome.webNavigation.getFrame({ documentId }));
    const url = details ? await addressOf(this.#tab.chromeId, details) : "";
    return { frameId, documentId, url, ...(found ?? { local: 0, subject: "", selector: "", byPosition: false }) };
  }

  async #childAt(parent: Place, point: Point): Promise<[Place, Point] | undefined> {
    let inner = await parent.page.childFrameAt(point);
    if (inner && !inner.frameId) {
      await linkChildren({ tab: this.#tab }, parent);
      inner = await parent.page.childFrameAt(point);
    }
    const child = inner?.frameId ? await this.frame(inner.frameId, parent) : undefined;
    return child && inner ? [child, inner.point] : undefined;
  }
}
