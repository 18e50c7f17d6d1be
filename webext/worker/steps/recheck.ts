// The last step of `form`.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, RecheckStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { Refusal } from "../../page/refusal.ts";
import { type Step, unlessGone } from "./step.ts";
import { tryOnTarget } from "./target.ts";

export async function recheck(step: Step, { fields }: RecheckStep): Promise<ActedJson> {
  const undone: string[] = [];
  for (const field of fields) {
    const asked = tryOnTarget(step, field, (frame, local) => frame.page.recheck(local));
    const change = await unlessGone(asked).catch((error) => (error instanceof Refusal ? "" : Promise.reject(error)));
    if (change) undone.push(change);
  }
  if (undone.length === 0) return {};
  throw new Fault(
    "not_actionable",
    `Every field was set, but the page then changed some: ${undone.join("; ")}. Set those again, after the fields that they depend on.`,
  );
}
