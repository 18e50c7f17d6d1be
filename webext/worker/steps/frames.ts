// Finds a page's frames, and converts points between them.
import type { Point } from "../../page/aim.ts";
import type { ScriptContext } from "../browser/contexts.ts";
import { FRAME_TIMEOUT_MS, ifFrameAnswers } from "../browser/inject.ts";
import { within } from "../browser/wait.ts";
import type { Frame, Step } from "./step.ts";

/** Runs in a child frame. */
function findSelfInParent(): number {
  for (let index = 0; index < parent.length; index++) if (parent[index] === window) return index;
  return -1;
}

/** Tells the frame's page script which of its frame elements has which id. */
export async function linkChildren(
  step: { tab: Pick<Step["tab"], "chromeId" | "linkedFrames"> },
  parent: Pick<Frame, "documentId" | "page">,
): Promise<void> {
  const { chromeId: tabId, linkedFrames } = step.tab;
  const link = async (frameId: number): Promise<void> => {
    const key = `${parent.documentId} ${frameId}`;
    if (linkedFrames.has(key)) return;
    const child = { target: { tabId, frameIds: [frameId] }, injectImmediately: true };
    const [found] = await chrome.scripting.executeScript({ ...child, func: findSelfInParent });
    if (found?.result === undefined) return;
    if (found.result >= 0) await parent.page.linkByIndex(frameId, found.result);
    else {
      const token = crypto.randomUUID();
      await parent.page.linkByMessage(frameId, token);
      await chrome.scripting.executeScript({
        ...child,
        func: (text) => window.parent.postMessage(text, "*"),
        args: [token],
      });
      if (!(await parent.page.isLinked(frameId))) return;
    }
    linkedFrames.add(key);
  };
  const frames = (await chrome.webNavigation.getAllFrames({ tabId })) ?? [];
  const children = frames.filter(({ parentDocumentId }) => parentDocumentId === parent.documentId);
  await Promise.allSettled(children.map(({ frameId }) => within(FRAME_TIMEOUT_MS, link(frameId))));
}

/** The visible frames below this one that may be read, in page order. */
export async function framesBelow(step: Step, parent: Frame): Promise<Frame[]> {
  let ids = await parent.page.visibleFrameIds();
  if (ids.includes(null)) {
    await linkChildren(step, parent);
    ids = await parent.page.visibleFrameIds();
  }
  const subtree = async (id: number | null): Promise<Frame[]> => {
    const child = id === null ? undefined : await step.readableFrame(id);
    return child ? [child, ...(await framesBelow(step, child))] : [];
  };
  const subtrees = ids.map(async (id) => (await ifFrameAnswers(subtree(id))) ?? []);
  return (await Promise.all(subtrees)).flat();
}

/** What a frame is known by on a later visit: its title, or else its name or path. A name with digits is often made up. */
export async function labelOfFrame(step: Step, frame: Frame): Promise<string> {
  const parent = await step.readableFrame(frame.parentId);
  if (parent) await linkChildren(step, parent);
  const title = await parent?.page.titleOfFrame(frame.id);
  const name = title ? "" : await ifFrameAnswers(frame.page.frameName());
  return title || (name && !/\d/.test(name) ? name : (URL.parse(frame.url)?.pathname ?? "/"));
}

/** Turns a point in a frame into one in the tab. With `expose`, each frame on the way is scrolled into view and must be uncovered. */
export async function toTab(step: Step, frame: Frame, point: Point, expose: boolean): Promise<Point> {
  if (frame.id === 0) return point;
  const parent = await step.frame(frame.parentId, "read");
  await linkChildren(step, parent);
  const outer = expose
    ? await parent.page.exposeInFrame(frame.id, point)
    : await parent.page.translate(frame.id, point);
  return toTab(step, parent, outer, expose);
}

/** The innermost frame at a point of the tab, admitted. */
export async function frameAt(step: Step, point: Point, frameId = 0): Promise<Frame> {
  const frame = await step.frame(frameId, "read");
  if (await frame.page.frameAt(point)) {
    await linkChildren(step, frame);
    const inner = await frame.page.frameAt(point);
    if (inner?.frameId) return frameAt(step, inner.point, inner.frameId);
  }
  await step.admit(frame.url);
  return frame;
}

/** The context in which the frame's own scripts run. */
export async function contextOf(step: Step, frame: Frame): Promise<ScriptContext | undefined> {
  if (frame.id === 0) return { session: { tabId: step.tab.chromeId }, contextId: undefined };
  const probe = crypto.randomUUID();
  await frame.page.answerProbe(probe);
  return within(FRAME_TIMEOUT_MS, step.tab.contexts.answering(probe));
}
