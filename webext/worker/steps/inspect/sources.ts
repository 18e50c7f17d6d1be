// Source maps for a step.
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { Realm } from "../../session/inspect/sources/scripts.ts";
import type { Mapped } from "../../session/inspect/sources/source-maps.ts";
import { contextOf } from "../frames.ts";
import type { Frame, Step } from "../step.ts";

export async function realmOf(step: Step, frame: Frame): Promise<Realm> {
  const context = await contextOf(step, frame);
  const name = context && (context.contextId ?? (await step.send("Page.getFrameTree")).frameTree.frame.id);
  const realm = context && step.tab.inspectors.sourceMaps.realmOf(context.session, name);
  if (!realm) throw new Fault("not_actionable", "The debugger cannot reach that frame. Try again.");
  return realm;
}

/** Says why maps were not used, if any were not. */
export function mapProblems(mapped: (Mapped | undefined)[]): string[] {
  const problems = new Set(mapped.flatMap((each) => each?.problem ?? []));
  if (problems.size === 0) return [];
  return [`Some positions are in generated code, as a source map was not used: ${[...problems].join("; ")}.`];
}
