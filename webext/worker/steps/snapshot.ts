// Joins the snapshots of a page's frames into one tree.
import type { ActedJson, PageNodeJson, SnapshotStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { ActFunctions } from "../../page/bundles/act.ts";
import { Refusal } from "../../page/refusal.ts";
import type { SnapshotOptions } from "../../page/snapshot.ts";
import type { LocalTarget } from "../../page/target.ts";
import { FRAME_TIMEOUT_MS, ifFrameAnswers } from "../browser/inject.ts";
import { NEVER, within } from "../browser/wait.ts";
import { pointOutListeners } from "./click-listeners.ts";
import { linkChildren } from "./frames.ts";
import { readInternals } from "./internals.ts";
import type { Frame, Step } from "./step.ts";
import { onTarget, withRetries } from "./target.ts";

interface Tree {
  frame: Frame;
  nodes: PageNodeJson[];
  /** For each Iframe line, the frame's own tree if it could be read. */
  inner: Map<PageNodeJson, Tree | undefined>;
}

async function linesOf(
  step: Step,
  frame: Frame,
  options: SnapshotOptions,
  scope: LocalTarget | null,
): Promise<PageNodeJson[]> {
  try {
    return JSON.parse(await frame.page.snapshot(options, scope));
  } catch (error) {
    // Unless the page itself refused, it may still be at work for a step that was cancelled or ran out of time.
    if (!(error instanceof Refusal)) {
      const page = step.tab.pageScript<ActFunctions>({ documentId: frame.documentId }, NEVER);
      page.stopLooking().catch(() => undefined);
    }
    throw error;
  }
}

async function treeOf(step: Step, frame: Frame, options: SnapshotOptions, scope: LocalTarget | null): Promise<Tree> {
  // Best effort: if it fails, clickable elements still appear as text, which can be targeted.
  await Promise.all([ifFrameAnswers(pointOutListeners(step, frame)), readInternals(step, frame, null)]);
  const nodes: PageNodeJson[] = await linesOf(step, frame, options, scope);
  const holders = nodes.filter(({ role }) => role === "Iframe");
  const inner: Tree["inner"] = new Map();
  if (holders.length === 0) return { frame, nodes, inner };
  await linkChildren(step, frame);
  const ids = await frame.page.frameIdsOfRefs(holders.map(({ ref }) => ref ?? 0));
  await Promise.all(
    holders.map(async (holder, index) => {
      const child = ids[index] ? await step.readableFrame(ids[index]) : undefined;
      const tree = child && within(FRAME_TIMEOUT_MS * 2, treeOf(step, child, options, null));
      inner.set(holder, await tree?.catch(() => undefined));
    }),
  );
  return { frame, nodes, inner };
}

/** Lists the lines in page order, which is also the order in which new refs are given out. */
function flatten(
  step: Step,
  { frame, nodes, inner }: Tree,
  holder: PageNodeJson | undefined,
  lines: PageNodeJson[],
): void {
  for (const node of nodes) {
    step.tab.refs.publish(frame, [node]);
    if (holder) {
      node.depth = (node.depth ?? 0) + (holder.depth ?? 0) + 1;
      node.region = holder.region;
      node.inView &&= holder.inView;
    }
    lines.push(node);
    const tree = inner.get(node);
    if (tree) flatten(step, tree, node, lines);
    else if (inner.has(node)) node.states = ["not read"];
  }
}

export async function snapshot(step: Step, { scope, interactive, urls, only }: SnapshotStep): Promise<ActedJson> {
  const options = { interactive, urls, only };
  const tree = scope
    ? await onTarget(step, scope, (frame, target) => treeOf(step, frame, options, target))
    : await withRetries(step, "", async () => treeOf(step, await step.frame(), options, null));
  const nodes: PageNodeJson[] = [];
  flatten(step, tree, undefined, nodes);
  return { nodes };
}
