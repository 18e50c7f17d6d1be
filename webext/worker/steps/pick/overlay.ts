// Runs the picking overlay in one tab, from the user's first move to Send or Escape.

import { Fault } from "../../../../bridge/wire/fault.ts";
import type { Point } from "../../../page/aim.ts";
import type { PickedMark } from "../../../policy/ledger.ts";
import { type FromOverlay, MAX_MARKS, MAX_REMARK, PICK_PORT, type ToOverlay } from "../../../state/pick-messages.ts";
import { ifFrameAnswers } from "../../browser/inject.ts";
import { abortable, sleep, within } from "../../browser/wait.ts";
import { keyOf, type Place, Pointer, type Spot } from "./pointer.ts";

/** Outlines follow a page that moves by itself. */
const REDRAW_MS = 150;
const LOAD_MS = 15_000;
/** A page that draws a dialog anew takes the overlay away with it. */
const MAX_LAYINGS = 5;

export type Greeting = Omit<Extract<ToOverlay, { kind: "begin" }>, "kind" | "remark">;

export interface Sent {
  /** Of the recipient. */
  session: string;
  remark: string;
  marks: PickedMark[];
  url: string;
  documentId: string;
}

/** Waits for the port of the frame that we made. A copy that a page embeds by itself lacks the token. */
async function portOf(tabId: number, token: string, lay: Promise<unknown>): Promise<chrome.runtime.Port | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<chrome.runtime.Port>();
  const hear = (port: chrome.runtime.Port): void => {
    const { origin, tab } = port.sender ?? {};
    if (port.name === PICK_PORT + token && origin === location.origin && tab?.id === tabId) resolve(port);
  };
  chrome.runtime.onConnect.addListener(hear);
  lay.catch(reject);
  return within(LOAD_MS, promise).finally(() => chrome.runtime.onConnect.removeListener(hear));
}

export class Overlay {
  readonly #tabId: number;
  readonly #signal: AbortSignal;
  readonly #pointer: Pointer;
  #marks: Spot[] = [];
  #remark = "";
  #point: Point | undefined;

  constructor(tabId: number, signal: AbortSignal) {
    this.#tabId = tabId;
    this.#signal = signal;
    this.#pointer = new Pointer(tabId);
  }

  /** Returns what the user sent, and throws if they sent nothing. */
  async run(greeting: Greeting): Promise<Sent> {
    const top = await this.#pointer.frame();
    if (!top) throw new Fault("tab_gone", "The tab was closed.");
    let session: string | undefined;
    try {
      for (let count = 0; session === undefined; count++) {
        const token = crypto.randomUUID();
        const laid = count < MAX_LAYINGS && top.page.layCover(`${chrome.runtime.getURL("pick.html")}#${token}`);
        const port = laid && (await abortable(portOf(this.#tabId, token, laid), this.#signal));
        if (!port) throw new Fault("blocked", "The page does not let tabwire's overlay show.");
        session = await this.#converse(top, port, greeting);
      }
    } finally {
      await ifFrameAnswers(top.page.liftCover());
    }
    const marks = await Promise.all(this.#marks.map((spot) => this.#pointer.settle(spot)));
    const { url = "" } = await chrome.tabs.get(this.#tabId);
    return { session, remark: this.#remark, marks, url, documentId: top.documentId };
  }

  /** Serves the port. Returns the recipient, or nothing if the overlay went away. */
  async #converse(top: Place, port: chrome.runtime.Port, greeting: Greeting): Promise<string | undefined> {
    const inbox: FromOverlay[] = [];
    let [isOpen, arrival] = [true, Promise.withResolvers<void>()];
    const tell = (message: ToOverlay): unknown => isOpen && port.postMessage(message);
    port.onMessage.addListener((message: FromOverlay) => {
      const last = inbox.at(-1);
      if (last?.kind === "wheel" && message.kind === "wheel")
        Object.assign(last, { across: last.across + message.across, down: last.down + message.down });
      else inbox.push(message);
      arrival.resolve();
    });
    port.onDisconnect.addListener(() => {
      isOpen = false;
      arrival.resolve();
    });
    tell({ kind: "begin", remark: this.#remark, ...greeting });
    while (isOpen || inbox.length > 0) {
      await Promise.race([arrival.promise, sleep(REDRAW_MS, this.#signal)]);
      arrival = Promise.withResolvers();
      for (const message of inbox.splice(0)) {
        if (message.kind === "cancel") throw new Fault("denied", "The user cancelled.");
        if (message.kind === "remark" || message.kind === "send") this.#remark = message.text.slice(0, MAX_REMARK);
        else await ifFrameAnswers(this.#apply(top, message));
        if (message.kind === "send" && this.#marks.length > 0) return message.session;
      }
      tell(await this.#drawing(top));
    }
    return undefined;
  }

  async #apply(top: Place, message: FromOverlay): Promise<void> {
    if ("x" in message) this.#point = { x: message.x, y: message.y };
    const without = (key: string): Spot[] => this.#marks.filter((mark) => keyOf(mark) !== key);
    if (message.kind === "leave") this.#point = undefined;
    else if (message.kind === "wheel") await this.#pointer.wheelAt(top, message, message.across, message.down);
    else if (message.kind === "drop") this.#marks = without(message.key);
    else if (message.kind === "toggle") {
      const spot = await this.#pointer.spotAt(top, message);
      const others = spot ? without(keyOf(spot)) : [];
      if (spot) this.#marks = others.length < this.#marks.length ? others : [...others, spot].slice(0, MAX_MARKS);
    } else if (message.kind === "widen") {
      const spot = this.#marks.find((mark) => keyOf(mark) === message.key);
      const number = spot ? await spot.frame.page.around(spot.number) : null;
      if (!spot || number === null) return;
      this.#marks = without(keyOf({ ...spot, number }));
      spot.number = number;
    }
  }

  async #drawing(top: Place): Promise<ToOverlay> {
    const outlineUnder = async (point: Point) => {
      const spot = await ifFrameAnswers(this.#pointer.spotAt(top, point));
      return spot ? this.#pointer.outline(spot) : null;
    };
    const [hovered, marks] = await Promise.all([
      this.#point ? outlineUnder(this.#point) : null,
      Promise.all(this.#marks.map(async (spot) => ({ key: keyOf(spot), ...(await this.#pointer.outline(spot)) }))),
    ]);
    return { kind: "draw", hovered, marks };
  }
}
