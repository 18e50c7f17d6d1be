// Code editors. They keep their document in a model, and indent, close and complete whatever is typed, so text is pasted.

import { Fault } from "../../../bridge/wire/fault.ts";
import { nextFrame } from "../../../extractors/next-frame.ts";
import { awaitDrawing } from "../changes.ts";
import { clip, focusedElement } from "../dom.ts";
import { fieldFor, focusWritable, requireReachable } from "../fields.ts";
import { describe } from "../names.ts";
import { proxyFor } from "../proxy.ts";
import { isEditingHost } from "../roles.ts";
import { isSecret } from "../secrets.ts";
import { paste } from "./clipboard.ts";
import { collapseToEnd, drawnText, hasFixedWidthFont, isWindowed, selectAndRead } from "./editor-text.ts";
import { EFFECT_MS, poll } from "./hands.ts";
import { typeKeys } from "./keys.ts";
import { LEFT } from "./reading.ts";
import type { Contents, Outcome, Widget, Work } from "./widget.ts";

export const editor: Widget = {
  commands: ["fill", "type"],
  ifPageLeft: LEFT,
  matches(element) {
    const host = fieldFor(element, isEditingHost);
    return proxyFor(element) ?? (host && isEditingHost(host) && holdsCode(host) ? host : undefined);
  },
  read: drawnText,
  async readWhole(control) {
    const [input, focused] = [control as HTMLElement, focusedElement()];
    input.focus({ preventScroll: true });
    await nextFrame();
    const contents = await selectAndRead(input);
    // Left selected, the document would be lost to the next key.
    await collapseToEnd(input);
    if (focused === document.body) input.blur();
    else if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    return contents;
  },
  async *set(control, { command, values: [value], atCaret }) {
    const [input, text] = [control as HTMLElement, value.replace(/\r\n?/g, "\n")];
    if (atCaret) return yield* typeKeys(input, text);
    requireReachable(input);
    focusWritable(input);
    yield { kind: "script" };
    const before = await selectAndRead(input);
    if (command === "type") await collapseToEnd(input);
    if (text !== "" || (command !== "type" && before.text !== "")) yield* enter(input, text);
    return await check(input, command === "type" ? before.text + text : text, before);
  },
};

/** In a fixed-width font, with no paragraphs; or too long to be drawn whole. */
function holdsCode(host: HTMLElement): boolean {
  if (isWindowed(host)) return true;
  if (host.querySelector("p")) return false;
  return hasFixedWidthFont(host) || (!host.spellcheck && !host.translate);
}

async function* enter(input: HTMLElement, text: string): Work<void> {
  if (text === "") yield { kind: "chord", chord: "Backspace" };
  else if (!paste(input, text)) yield { kind: "insert", text };
}

async function check(input: HTMLElement, wanted: string, before: Contents): Promise<Outcome> {
  let now = before;
  const isSame = await poll(EFFECT_MS, async () => {
    await awaitDrawing();
    if (!input.isConnected) return true;
    now = await selectAndRead(input);
    await collapseToEnd(input);
    return now.text === wanted;
  });
  if (!input.isConnected) return { unconfirmed: true, note: LEFT };
  if (isSame) return {};
  if (now.leftOut && now.text !== before.text) {
    return { unconfirmed: true, note: `${now.leftOut} The rest could not be checked.` };
  }
  const holds = isSecret(input) ? "It now holds something else (its value is secret)." : difference(wanted, now.text);
  const left = now.text === before.text ? "It is unchanged, and may be read-only." : holds;
  throw new Fault("not_actionable", `${describe(input)} did not take the text. ${left}`);
}

function difference(wanted: string, held: string): string {
  const [want, have] = [wanted.split("\n"), held.split("\n")];
  const at = [...want, undefined].findIndex((line, index) => line !== have[index]);
  const quote = (line: string | undefined): string =>
    line === undefined ? "nothing" : JSON.stringify(clip(line, 120));
  return `It now has ${have.length} lines, and line ${at + 1} holds ${quote(have[at])} in place of ${quote(want[at])}. \`get value\` gives all of it.`;
}
