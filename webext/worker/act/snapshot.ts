// Joins the snapshots of a page's frames into one tree.
import type { ActedJson, PageNodeJson, SnapshotStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { SnapshotOptions } from "../../page/snapshot.ts";
import type { LocalTarget } from "../../page/target.ts";
import { send } from "../debugger.ts";
import { within } from "../wait.ts";
import { contextOf, FRAME_PATIENCE_MS, linkChildren } from "./frames.ts";
import type { Frame, Step } from "./step.ts";
import { onTarget, persist } from "./target.ts";

const LISTENER_EVENT = "tabwire-listener";

/** The DevTools console's own function, which exists only while the debugger evaluates. */
declare function getEventListeners(target: EventTarget): Record<string, unknown>;

/** Runs in the page's own world, as text, and sends an event to each plain element that listens for clicks. */
function pointOutListeners(eventName: string): void {
  const listenersOf = getEventListeners;
  const plain = new Set([
    "div",
    "span",
    "li",
    "td",
    "th",
    "tr",
    "ul",
    "ol",
    "tbody",
    "p",
    "img",
    "svg",
    "i",
    "b",
    "a",
    "label",
  ]);
  const visit = (parent: ParentNode): void => {
    for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
      const tag = element.localName;
      if (tag === "button" || tag === "select" || (tag === "a" && element.hasAttribute("href"))) continue;
      if (plain.has(tag) || /-|^h\d|^(article|section|canvas|dt|figure)$/.test(tag)) {
        const { click, mousedown, mouseup, pointerdown, pointerup, dblclick } = listenersOf(element);
        if (click || mousedown || mouseup || pointerdown || pointerup || dblclick) {
          element.dispatchEvent(new Event(eventName, { composed: true }));
        }
      }
      if (element.shadowRoot) visit(element.shadowRoot);
      if (tag !== "svg") visit(element);
    }
  };
  visit(document);
}

async function findListeners(step: Step, frame: Frame): Promise<void> {
  const [context] = await Promise.all([contextOf(step, frame), frame.page.noteListeners(LISTENER_EVENT)]);
  if (!context) return;
  const expression = `(${pointOutListeners})("${LISTENER_EVENT}")`;
  const scan = { expression, contextId: context.contextId, includeCommandLineAPI: true, silent: true };
  // Without the scan, such elements still show as text, and text is a target.
  await within(FRAME_PATIENCE_MS, send(context.session, "Runtime.evaluate", scan)).catch(() => undefined);
}

interface Tree {
  frame: Frame;
  nodes: PageNodeJson[];
  /** For each Iframe line, the frame's own tree if it could be read. */
  inner: Map<PageNodeJson, Tree | undefined>;
}

async function treeOf(step: Step, frame: Frame, options: SnapshotOptions, scope: LocalTarget | null): Promise<Tree> {
  await findListeners(step, frame);
  const nodes: PageNodeJson[] = JSON.parse(await frame.page.snapshot(options, scope));
  const holders = nodes.filter(({ role }) => role === "Iframe");
  const inner: Tree["inner"] = new Map();
  if (holders.length === 0) return { frame, nodes, inner };
  await linkChildren(step, frame);
  const ids = await frame.page.frameIdsOfRefs(holders.map(({ ref }) => ref ?? 0));
  await Promise.all(
    holders.map(async (holder, index) => {
      const child = ids[index] ? await step.readableFrame(ids[index]) : undefined;
      const tree = child && within(FRAME_PATIENCE_MS * 2, treeOf(step, child, options, null));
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
    step.tab.refs.publish(frame.documentId, [node]);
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
    : await persist(step, "", async () => treeOf(step, await step.frame(), options, null));
  const nodes: PageNodeJson[] = [];
  flatten(step, tree, undefined, nodes);
  return { nodes };
}
