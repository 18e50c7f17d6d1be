// Runs a widget's `set` for the worker, one piece of input at a time.

import { startWatching } from "../changes.ts";
import { describe } from "../names.ts";
import { Refusal } from "../refusal.ts";
import { hold, type LocalTarget } from "../target.ts";
import { requireWidget } from "./table.ts";
import type { Command, Input, Outcome, Receipt, Wanted, Work } from "./widget.ts";

/** The next piece of input, with the outcome should the page be replaced during it; or else the end. */
export type Turn = { input: Input; ifPageLeft: Outcome } | { outcome: Outcome };

let current: { work: Work; subject: string; ifPageLeft?: string } | undefined;

export function beginSetting(
  target: LocalTarget,
  command: Command | null,
  values: Wanted["values"],
  deadline: number,
): Promise<Turn> {
  const { widget, control } = requireWidget(hold(target), command ?? undefined);
  const wanted = { command: command ?? undefined, values, deadline, findAgain: () => hold(target) };
  startWatching();
  current = { work: widget.set(control, wanted), subject: describe(control), ifPageLeft: widget.ifPageLeft };
  return resumeSetting({ askedForData: false });
}

export async function resumeSetting(receipt: Receipt): Promise<Turn> {
  if (!current) throw new Refusal("not_found", "went away with its page. Take a new snapshot.", { final: true });
  const { work, subject, ifPageLeft } = current;
  const next = await work.next(receipt);
  if (next.done) return { outcome: { subject, ...next.value } };
  return { input: next.value, ifPageLeft: { subject, note: ifPageLeft } };
}
