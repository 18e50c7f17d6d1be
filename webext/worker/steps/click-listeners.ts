// Finds the elements that listen for clicks. Only the debugger can see listeners, and only a page script can list elements.
import { send } from "../browser/debugger.ts";
import { contextOf } from "./frames.ts";
import type { Frame, Step } from "./step.ts";

const EVENT = "tabwire-listener";
const OBJECT_GROUP = "tabwire-listeners";
const PRESSES = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"]);
/** Each costs two round trips, once. The next snapshot goes on with the rest. */
const MAX_PER_SNAPSHOT = 300;

/** Dispatches an event on each element with a click listener, which is how the page script learns of it. */
export async function pointOutListeners(step: Step, frame: Frame): Promise<void> {
  const context = await contextOf(step, frame);
  if (!context) return;
  const { session, contextId } = context;
  const objectGroup = OBJECT_GROUP + frame.id;
  const { result } = await send(session, "Runtime.evaluate", { expression: "document", contextId, objectGroup });
  const subtree = { objectId: result.objectId ?? "", depth: -1, pierce: true };
  const { listeners } = await send(session, "DOMDebugger.getEventListeners", subtree);

  const known = step.tab.pointedOut;
  const key = (node: number | undefined): string => `${frame.documentId} ${node}`;
  const nodes = new Set(listeners.filter(({ type }) => PRESSES.has(type)).map(({ backendNodeId }) => backendNodeId));
  const fresh = [...nodes].filter((node) => !known.has(key(node))).slice(0, MAX_PER_SNAPSHOT);
  if (fresh.length > 0) await frame.page.noteListeners(EVENT);
  const functionDeclaration = `function () { this.dispatchEvent(new Event("${EVENT}", { composed: true })) }`;
  await Promise.allSettled(
    fresh.map(async (backendNodeId) => {
      known.add(key(backendNodeId));
      const { object } = await send(session, "DOM.resolveNode", { backendNodeId, objectGroup });
      await send(session, "Runtime.callFunctionOn", { objectId: object.objectId, functionDeclaration, silent: true });
    }),
  );
  send(session, "Runtime.releaseObjectGroup", { objectGroup }).catch(() => undefined);
}
