// Terminals. What is typed goes to a program, so it cannot be replaced, and need not show.

import { lineage } from "../dom.ts";
import { focus, refuse, requireReachable } from "../fields.ts";
import { allProxies, proxyFor, surfaceOf } from "../proxy.ts";
import { copy, shieldClipboard } from "./clipboard.ts";
import { drawnText } from "./editor-text.ts";
import { typeKeys } from "./keys.ts";
import type { Widget } from "./widget.ts";

const TERMINAL = /terminal|\b(\w?term|tty)\b/i;

export const terminal: Widget = {
  commands: ["fill", "type"],
  matches(element) {
    const input = proxyFor(element);
    return input && isTerminal(input) ? input : undefined;
  },
  read: screenOf,
  async readWhole(input) {
    const text = screenOf(input);
    if (text !== "" || !canvasOf(input))
      return { text, leftOut: "This is the terminal's screen, without what has scrolled off it." };
    throw refuse(input, "draws on a canvas and offers no way to copy from it. Take a screenshot.");
  },
  async *set(input, { command, values: [text], atCaret }) {
    if (command !== "type")
      throw refuse(input, "is a terminal, which holds no text to replace. Use type, then `press Enter`.");
    if (!atCaret) {
      requireReachable(input);
      focus(input);
    }
    return yield* typeKeys(input, text);
  },
};

/** This must be known before any key is sent: select-all means something else to a shell. */
export function isTerminal(input: Element): boolean {
  const names = lineage(surfaceOf(input))
    .take(2)
    .map((at) => `${at.id} ${at.getAttribute("class")} ${at.ariaLabel}`);
  return TERMINAL.test(`${input.ariaLabel} ${names.toArray().join(" ")}`) || canvasOf(input) !== undefined;
}

/** The canvas that stands in for the text. An editor's minimap and rulers are narrow. */
export function canvasOf(input: Element): Element | undefined {
  const surface = surfaceOf(input);
  const least = Math.min(surface.clientWidth * 0.7, 300);
  const wide = [...surface.querySelectorAll("canvas")].filter((canvas) => canvas.clientWidth >= least);
  return wide.length > 0 && drawnText(input).trim() === "" ? wide.at(-1) : undefined;
}

function screenOf(input: Element): string {
  const canvas = canvasOf(input);
  return (canvas ? copyScreen(input, canvas) : drawnText(input)).replace(/ +$/gm, "").trimEnd();
}

/** Selects the screen as a mouse would, and copies it. */
function copyScreen(input: Element, canvas: Element): string {
  const { left, top, right, bottom } = canvas.getBoundingClientRect();
  const sweep = (x: number, y: number, shiftKey: boolean): void => {
    const init = { bubbles: true, cancelable: true, composed: true, view: window, detail: 1, shiftKey };
    canvas.dispatchEvent(new MouseEvent("mousedown", { ...init, buttons: 1, clientX: left + 1, clientY: top + 1 }));
    canvas.dispatchEvent(new MouseEvent("mousemove", { ...init, buttons: 1, clientX: x, clientY: y }));
    canvas.dispatchEvent(new MouseEvent("mouseup", { ...init, clientX: x, clientY: y }));
  };
  // While its program wants the mouse, a terminal shows an arrow, and selects only with Shift.
  const needsShift = getComputedStyle(canvas).cursor === "default";
  shieldClipboard();
  sweep(right - 1, bottom - 1, needsShift);
  const text = copy(input) ?? "";
  sweep(left + 1, top + 1, needsShift);
  return text;
}

/** What the page's terminals have drawn on canvases, which its text lacks. */
export function canvasScreens(): string[] {
  return allProxies().filter(canvasOf).map(screenOf);
}
