// Turns a property that follows the flow of text into the physical one with which it competes.
import type { Flow } from "../../../page/style-facts.ts";

function sidesOf({ writingMode, direction }: Flow): Record<string, string> {
  const isHorizontal = writingMode.startsWith("horizontal");
  const across = writingMode.endsWith("rl") ? ["right", "left"] : ["left", "right"];
  const [blockStart = "", blockEnd = ""] = isHorizontal ? ["top", "bottom"] : across;
  const along = isHorizontal ? ["left", "right"] : ["top", "bottom"];
  const isReversed = (direction === "rtl") !== (writingMode === "sideways-lr");
  const [inlineStart = "", inlineEnd = ""] = isReversed ? along.toReversed() : along;
  return { "block-start": blockStart, "block-end": blockEnd, "inline-start": inlineStart, "inline-end": inlineEnd };
}

export function physical(name: string, flow: Flow): string {
  if (name.startsWith("--") || !/block|inline|start|end/.test(name)) return name;
  const sides = sidesOf(flow);
  const isAcross = (axis: string): boolean => (axis === "inline") === flow.writingMode.startsWith("horizontal");
  return name
    .replace(/^(?:inset-|(margin-|padding-|border-))((?:block|inline)-(?:start|end))/, (_, box = "", side) => {
      return box + sides[side];
    })
    .replace(/(block|inline)-size$/, (_, axis) => (isAcross(axis) ? "width" : "height"))
    .replace(/^overflow-(block|inline)$/, (_, axis) => (isAcross(axis) ? "overflow-x" : "overflow-y"))
    .replace(/^border-(start|end)-(start|end)-radius$/, (_, block, inline) => {
      const corner = [sides[`block-${block}`], sides[`inline-${inline}`]];
      return `border-${(isAcross("inline") ? corner : corner.toReversed()).join("-")}-radius`;
    });
}
