// Runs a widget's `set` for the worker, one piece of input at a time.

import { startWatching } from "../changes.ts";
import { describe } from "../names.ts";
import { carryOver } from "../refs.ts";
import { Refusal } from "../refusal.ts";
import { heldElement, hold, type LocalTarget } from "../target.ts";
import { keyCatcher } from "./keys.ts";
import { remember } from "./recheck.ts";
import { requireWidget } from "./table.ts";
import type { Command, Input, Outcome, Receipt, Wanted, Work } from "./widget.ts";

/** The next piece of input, with the outcome should the page be replaced during it; or else the end. */
export type Turn = { input: Input; ifPageLeft: Outcome } | { outcome: Outcome };

let current: { work: Work; subject: string; ifPageLeft: Outcome; onDone(outcome: Outcome): void } | undefined;

/** With no target, it sets the element that `holdFocused` found. */
export function beginSetting(
  target: LocalTarget | null,
  command: Command | null,
  values: Wanted["values"],
  deadline: number,
): Promise<Turn> {
  const find = (): Element => (target ? hold(target) : heldElement());
  const element = find();
  const found = requireWidget(element, command ?? undefined);
  // Keys go to the focus itself, and not to a field that it happens to wrap.
  const { widget, control } = target || found.control === element ? found : { widget: keyCatcher, control: element };
  const wanted = { command: command ?? undefined, values, deadline, atCaret: !target, findAgain: find };
  startWatching();
  current = {
    work: widget.set(control, wanted),
    subject: control === document.body ? "the page" : describe(control),
    // A new page is an effect of the input, but shows nothing of the values that were still to come.
    ifPageLeft: { note: command === "type" ? undefined : widget.ifPageLeft, unconfirmed: values.length > 1 },
    onDone({ chosen = [] }) {
      if (target && !command) remember(target, found);
      if (target?.ref !== undefined) carryOver(target.ref, element, chosen);
    },
  };
  return resumeSetting({ askedForData: false });
}

export async function resumeSetting(receipt: Receipt): Promise<Turn> {
  if (!current) throw new Refusal("not_found", "went away with its page. Take a new snapshot.", { final: true });
  const { work, subject, ifPageLeft, onDone } = current;
  const next = await work.next(receipt);
  if (!next.done) return { input: next.value, ifPageLeft: { subject, ...ifPageLeft } };
  onDone(next.value);
  return { outcome: { subject, ...next.value } };
}
