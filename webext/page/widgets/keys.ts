// Typing at something whose contents cannot be read back.

import { Fault } from "../../../bridge/wire/fault.ts";
import { awaitDrawing, hasMutated } from "../changes.ts";
import { focus, requireReachable } from "../fields.ts";
import { describe } from "../names.ts";
import type { Widget, Work } from "./widget.ts";

/** Types, and counts the keys that reach the element and those that the page claims. */
async function* typeAndCount(element: Element, text: string): Work<{ arrived: number; claimed: number }> {
  const events: Event[] = [];
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("keydown", (event) => events.push(event), options);
  const reached = new Set<Event>();
  element.addEventListener("keydown", (event) => reached.add(event), options);
  yield { kind: "type", text };
  listening.abort();
  // A handler further out may stop a key before our listener on the element hears it.
  const arrived = events.filter((event) => event.isTrusted && (reached.has(event) || event.target === element));
  return { arrived: arrived.length, claimed: arrived.filter((event) => event.defaultPrevented).length };
}

/** For a terminal or an editor, to which the keys are what counts. */
export async function* typeKeys(input: Element, text: string): Work {
  const keys = [...text.replace(/\r\n/g, "\n")].length;
  const { arrived } = yield* typeAndCount(input, text);
  if (arrived >= keys) return {};
  throw new Fault(
    "outcome_unknown",
    `Only ${arrived} of ${keys} keys reached ${describe(input)}, and then the focus moved. Look at the page before you type again.`,
  );
}

/** Anything else that can have the focus. Its page may treat the keys as shortcuts, so they are sent. */
export const keyCatcher: Widget = {
  commands: ["type"],
  matches: (element) => element,
  read: () => "",
  async *set(element, { values: [text], atCaret }) {
    if (!atCaret) {
      requireReachable(element);
      focus(element);
    }
    const subject = element === document.body ? "the page" : describe(element);
    const { claimed } = yield* typeAndCount(element, text);
    await awaitDrawing();
    if (hasMutated() || claimed > 0 || atCaret || element.matches("canvas,select")) {
      return { unconfirmed: true, note: "It takes no text, so the keys went to the page's own handlers." };
    }
    throw new Fault(
      "not_actionable",
      `${subject} takes no text, and the page did nothing with the keys. Target a field.`,
    );
  },
};
