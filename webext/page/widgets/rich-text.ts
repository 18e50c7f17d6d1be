// Rich and block editors. Paragraphs are pasted, so that the editor makes its own: Enter might send the message.

import { nextFrame } from "../../../extractors/next-frame.ts";
import { awaitDrawing } from "../changes.ts";
import { lineage, squeeze } from "../dom.ts";
import { fieldFor, focusWritable, requireReachable, selectContents, takesText } from "../fields.ts";
import { rawValue } from "../names.ts";
import { paste } from "./clipboard.ts";
import { EFFECT_MS, poll } from "./hands.ts";
import { LEFT, readBack, verdictOn } from "./reading.ts";
import { text } from "./text.ts";
import type { Widget } from "./widget.ts";

/** How far out from a block the other blocks of its document are sought. */
const BLOCK_DEPTH = 5;

export const richText: Widget = {
  commands: ["fill"],
  ifPageLeft: LEFT,
  matches(element) {
    const field = fieldFor(element, takesText);
    return field instanceof HTMLElement && field.isContentEditable ? field : undefined;
  },
  read: text.read,
  async *set(field, wanted) {
    const value = wanted.values[0].replace(/\r\n?/g, "\n");
    if (!value.includes("\n")) return yield* text.set(field, wanted);
    requireReachable(field);
    focusWritable(field);
    // In an empty block, the editor's own select-all would take the whole document.
    selectContents(field);
    await nextFrame();
    // Real input makes an editor catch up with the selection, which a paste event may not.
    yield rawValue(field)?.trim() ? { kind: "chord", chord: "Backspace" } : { kind: "script" };
    await awaitDrawing();
    const around = lineage(field).take(BLOCK_DEPTH).toArray();
    const copiesBefore = around.map((at) => copiesIn(at, value));
    if (!paste(field, value, paragraphs(value))) yield { kind: "insert", text: value };

    const isInField = (): boolean => field.isConnected && lines(rawValue(field) ?? "") === lines(value);
    // A block editor gives each paragraph an editable element of its own.
    const isSpread = (): boolean =>
      around.some(
        (at, index) => at !== field && blocksIn(at).length > 1 && copiesIn(at, value) > (copiesBefore[index] ?? 0),
      );
    await poll(EFFECT_MS, () => awaitDrawing().then(() => isInField() || isSpread()));
    if (isInField()) return {};
    if (isSpread() && !lines(rawValue(field) ?? "").includes(lines(value)))
      return { note: "Each paragraph became a block." };
    const reading = readBack(field, value);
    return reading?.likeness === "same" ? { note: "The editor joined some of the lines." } : verdictOn(field, reading);
  },
};

function lines(text: string): string {
  return text.split("\n").map(squeeze).filter(Boolean).join("\n");
}

function blocksIn(region: Element): HTMLElement[] {
  const editable = [...region.querySelectorAll<HTMLElement>("[contenteditable]")].filter(
    (block) => block.isContentEditable,
  );
  return editable.filter((block) => !block.querySelector("[contenteditable=true]"));
}

function copiesIn(region: Element, value: string): number {
  const blocks = blocksIn(region).map((block) => block.innerText.replaceAll("\ufeff", ""));
  return lines(blocks.join("\n")).split(lines(value)).length - 1;
}

function paragraphs(value: string): string {
  const asParagraph = (line: string): string => {
    const paragraph = document.createElement("p");
    // HTML would fold a run of spaces.
    paragraph.append(line === "" ? document.createElement("br") : line.replace(/^ | (?= )/g, "\u00a0"));
    return paragraph.outerHTML;
  };
  return value.split("\n").map(asParagraph).join("");
}
