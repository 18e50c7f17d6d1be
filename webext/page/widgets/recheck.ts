// A form's later field can undo an earlier one, as a country does its region. So each is read again at the end.

import { clip } from "../dom.ts";
import { describe } from "../names.ts";
import { Refusal } from "../refusal.ts";
import { isSecret } from "../secrets.ts";
import { hold, type LocalTarget } from "../target.ts";
import { compareValues } from "../values.ts";
import { type Found, findWidget } from "./table.ts";

/** What each field held once it was set, by the caller's name for it. */
const settled = new Map<string, Found & { state: string }>();

function stateOf({ widget, control }: Found): string {
  if (!(control instanceof HTMLInputElement && control.type === "radio")) return widget.read(control);
  const buttons = [...(control.getRootNode() as ParentNode).querySelectorAll("input")];
  const chosen = buttons.find(({ name, form, checked }) => checked && name === control.name && form === control.form);
  return chosen ? describe(chosen) : "";
}

const keyOf = ({ field, described }: LocalTarget): string => field ?? JSON.stringify(described);

export function remember(target: LocalTarget, found: Found): void {
  const field = keyOf(target);
  if (found.control.isConnected) settled.set(field, { ...found, state: stateOf(found) });
  else settled.delete(field);
}

/** Says how a field has changed since it was set, or nothing. One that has left the page has been taken. */
export function recheck(target: LocalTarget): string {
  const before = settled.get(keyOf(target));
  if (!before) throw new Refusal("not_found", "was not set in this frame.", { absent: true });
  const now = before.control.isConnected ? before : findWidget(hold(target));
  const state = now && stateOf(now);
  if (!now || state === undefined || compareValues(before.state, state) !== "different") return "";
  if (isSecret(now.control) && state !== "") return `${describe(now.control)} now holds something else`;
  return `${describe(now.control)} now holds ${state === "" ? "nothing" : JSON.stringify(clip(state, 100))}`;
}
