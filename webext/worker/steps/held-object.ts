// Gives the debugger a handle on the element that a frame's page script holds.
import { Fault } from "../../../bridge/wire/fault.ts";
import { send } from "../browser/debugger.ts";
import type { Realm } from "../session/inspect/sources/scripts.ts";
import type { Frame, Step } from "./step.ts";

/** Runs work with the element's id among the page's own objects. All in `objectGroup` is released afterwards. */
export async function withHeldObject<T>(
  step: Step,
  frame: Frame,
  realm: Realm,
  work: (objectId: string, objectGroup: string) => Promise<T>,
): Promise<T> {
  const objectGroup = crypto.randomUUID();
  try {
    return await step.answered(heldObject(frame, realm, objectGroup).then((objectId) => work(objectId, objectGroup)));
  } finally {
    send(realm.process, "Runtime.releaseObjectGroup", { objectGroup }).catch(() => undefined);
  }
}

async function heldObject(frame: Frame, { process, id }: Realm, objectGroup: string): Promise<string> {
  const call = async (objectId: string | undefined, functionDeclaration: string): Promise<string | undefined> =>
    (await send(process, "Runtime.callFunctionOn", { objectId, functionDeclaration, objectGroup, silent: true })).result
      .objectId;
  const listen = `function () { const heard = []; this.addEventListener("${objectGroup}",
    event => heard.push(event.composedPath()[0]), { capture: true, once: true }); return heard }`;
  const { result } = await send(process, "Runtime.evaluate", { expression: "window", contextId: id, objectGroup });
  let root = result.objectId;
  for (let entered = 0; root; entered++) {
    const heard = await call(root, listen);
    const closedRoots = await frame.page.announceHeld(objectGroup);
    const objectId = heard && (await call(heard, "function () { return this[0] }"));
    if (!objectId) break;
    if (entered >= closedRoots) return objectId;
    // From outside a closed root, the event seems to come from its host.
    const { node } = await send(process, "DOM.describeNode", { objectId, pierce: true });
    const backendNodeId = node.shadowRoots?.[0]?.backendNodeId;
    root = (await send(process, "DOM.resolveNode", { backendNodeId, objectGroup })).object.objectId;
  }
  throw new Fault("not_actionable", "The element left the page while it was being looked at. Try again.");
}
