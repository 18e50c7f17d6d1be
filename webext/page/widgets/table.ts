// Every kind of control, and which of them a target is.

import { refuse } from "../fields.ts";
import { isNativeToggle } from "../roles.ts";
import { customList, unmarkedList } from "./custom-list.ts";
import { editor } from "./editor.ts";
import { keyCatcher } from "./keys.ts";
import { nativeList } from "./native-list.ts";
import { picker } from "./picker.ts";
import { richText } from "./rich-text.ts";
import { slider } from "./slider.ts";
import { terminal } from "./terminal.ts";
import { text } from "./text.ts";
import { toggle } from "./toggle.ts";
import type { Command, Widget } from "./widget.ts";

/** A special kind comes before the general one that would also match it. */
const WIDGETS: Widget[] = [
  terminal,
  editor,
  nativeList,
  customList,
  picker,
  richText,
  text,
  slider,
  toggle,
  keyCatcher,
];

export interface Found {
  widget: Widget;
  control: Element;
}

/** With no command, any kind will do, and what the element is itself beats what it wraps. */
export function findWidget(element: Element, command?: Command): Found | undefined {
  let wrapped: Found | undefined;
  for (const widget of WIDGETS) {
    const takesIt = command ? widget.commands.includes(command) : widget !== keyCatcher;
    const control = takesIt ? widget.matches(element) : undefined;
    if (control && (command || control === element)) return { widget, control };
    if (control) wrapped ??= { widget, control };
  }
  return wrapped;
}

export function requireWidget(element: Element, command?: Command): Found {
  const found = findWidget(element, command);
  if (found) return found;
  const list = command === "select" && unmarkedList(element);
  if (list) return { widget: customList, control: list };
  if (command === "select") throw refuse(element, "is not a list. Click it, then the option.");
  if (command === "check") throw refuse(element, "is not a checkbox, radio button or switch. Use click.");
  throw refuse(element, `is not a text field. ${commandFor(element)}`);
}

function commandFor(element: Element): string {
  if (isNativeToggle(element)) return "Use check.";
  if (element.matches("select")) return "Use select.";
  return element.matches("[type=file]") ? "Use upload." : "Target the input itself.";
}
