// Reads what custom elements declare through ElementInternals. Only the accessibility tree has it.
import type { Protocol } from "devtools-protocol";
import type { Declared } from "../../page/internals.ts";
import type { LocalTarget } from "../../page/target.ts";
import { send } from "../browser/debugger.ts";
import { ifFrameAnswers } from "../browser/inject.ts";
import { sleep } from "../browser/wait.ts";
import { contextOf } from "./frames.ts";
import type { Frame, Step } from "./step.ts";

const REREAD_MS = 100;

function declaredIn(node: Protocol.Accessibility.AXNode | undefined): Declared {
  if (!node || node.ignored || node.role?.type !== "role" || node.role.value === "generic") return {};
  const state = (wanted: string): string | undefined =>
    node.properties?.find(({ name }) => name === wanted)?.value.value?.toString();
  // A name made of the contents could hold a field's value.
  const source = node.name?.sources?.find(({ value }) => value);
  return {
    role: node.role.value,
    name: source?.type === "attribute" ? node.name?.value : undefined,
    checked: state("checked"),
    pressed: state("pressed"),
    expanded: state("expanded"),
    selected: state("selected"),
    disabled: state("disabled"),
    value: typeof node.value?.value === "number" ? String(node.value.value) : undefined,
  };
}

async function read(step: Step, frame: Frame): Promise<void> {
  const context = await contextOf(step, frame);
  if (!context) return;
  const { session, contextId } = context;
  const objectGroup = crypto.randomUUID();
  const expression = `(heard => (addEventListener("${objectGroup}", event => heard.push(event.composedPath()[0]),
    { capture: true, signal: AbortSignal.timeout(5000) }), heard))([])`;
  try {
    const { result: heard } = await send(session, "Runtime.evaluate", { expression, contextId, objectGroup });
    const count = await frame.page.announceDeclarers(objectGroup);
    const { result } = await send(session, "Runtime.getProperties", {
      objectId: heard.objectId ?? "",
      ownProperties: true,
    });
    const elements = result.filter(({ value }) => value?.subtype === "node");
    if (elements.length !== count) return;
    // Unless the domain is on, Chrome builds the tree anew for each question.
    await send(session, "Accessibility.enable");
    const answers = elements.map(async ({ value }) => {
      const { nodes } = await send(session, "Accessibility.getPartialAXTree", {
        objectId: value?.objectId,
        fetchRelatives: false,
      });
      return declaredIn(nodes[0]);
    });
    await frame.page.noteDeclared(await Promise.all(answers));
  } finally {
    send(session, "Accessibility.disable").catch(() => undefined);
    send(session, "Runtime.releaseObjectGroup", { objectGroup }).catch(() => undefined);
  }
}

/** Tells the page script what the frame's custom elements declare now. Returns whether any might. */
export async function readInternals(step: Step, frame: Frame, target: LocalTarget | null): Promise<boolean> {
  if ((await frame.page.findDeclarers(target)) === 0) return false;
  await ifFrameAnswers(read(step, frame));
  return true;
}

/** Keeps that knowledge fresh during work that waits for a state to change. */
export async function followingInternals<T>(
  step: Step,
  frame: Frame,
  target: LocalTarget,
  work: () => Promise<T>,
): Promise<T> {
  if (!(await readInternals(step, frame, target))) return work();
  const done = new AbortController();
  const follow = async (): Promise<void> => {
    while (!done.signal.aborted) {
      await sleep(REREAD_MS, AbortSignal.any([done.signal, step.signal]));
      await read(step, frame);
    }
  };
  const following = follow().catch(() => undefined);
  try {
    return await work();
  } finally {
    done.abort();
    await ifFrameAnswers(following);
  }
}
