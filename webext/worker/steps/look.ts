// Steps that query or scroll the page, or choose a frame. They need only the right to read.
import { Fault } from "../../../bridge/wire/fault.ts";
import type {
  ActedJson,
  ElementStylesJson,
  FrameStep,
  GetStep,
  ScrollStep,
  Target,
  TargetStep,
} from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { Refusal } from "../../page/refusal.ts";
import type { LocalTarget } from "../../page/target.ts";
import { framesBelow, linkChildren } from "./frames.ts";
import { readInternals } from "./internals.ts";
import type { Frame, Step } from "./step.ts";
import { rulesOfHeld } from "./styles/rules.ts";
import { onTarget, tryOnTarget, withRetries } from "./target.ts";

/** Counts the target's matches as they are now, in the frame that has any. */
export async function countMatches(step: Step, target: Target): Promise<{ all: number; visible: number }> {
  try {
    return await tryOnTarget(step, target, async (frame, local) => {
      const count = await frame.page.count(local);
      if (count.all === 0) throw new Refusal("not_found", "", { absent: true });
      return count;
    });
  } catch (error) {
    if (error instanceof Refusal && error.details.absent) return { all: 0, visible: 0 };
    throw error;
  }
}

export async function get(step: Step, { property, target, attribute }: GetStep): Promise<ActedJson> {
  if (!target) {
    const { url = "" } = await chrome.tabs.get(step.tab.chromeId);
    if (url !== "about:blank") await step.admit(url);
    return {};
  }
  if (property === "count" || property === "visible") {
    const { all } = await withRetries(step, target.given, () => countMatches(step, target));
    if (property === "count") return { property: { count: all } };
    if (all === 0) return { property: { state: false } };
  }
  return onTarget(step, target, async (frame, local) => {
    if (/^(checked|enabled|value)$/.test(property)) await readInternals(step, frame, local);
    const acted: ActedJson = await frame.page.get(local, property, attribute);
    const styles = acted.property?.styles;
    return styles ? withRules(step, frame, styles) : acted;
  });
}

/** Adds the rules behind the computed styles, which are worth having even if the debugger cannot tell those. */
async function withRules(step: Step, frame: Frame, { entries = [] }: ElementStylesJson): Promise<ActedJson> {
  const names = entries.map(({ name = "" }) => name);
  const { rules, notes } = await rulesOfHeld(step, frame, names).catch(() => {
    step.signal.throwIfAborted();
    return { rules: [], notes: ["⚠ Chrome did not tell which rules set these. Try again."] };
  });
  return { property: { styles: { entries, rules } }, note: notes.join(" ") };
}

export function scroll(step: Step, { target, x, y }: ScrollStep): Promise<ActedJson> {
  const attempt = async (frame: Frame, local: LocalTarget | null): Promise<ActedJson> => {
    const scrolled = await frame.page.scroll(local, x, y);
    step.deliverTo(frame);
    return { scroll: scrolled };
  };
  return target
    ? onTarget(step, target, attempt)
    : withRetries(step, "", async () => attempt(await step.frame(), null));
}

export function reveal(step: Step, { target }: TargetStep, marked = false): Promise<ActedJson> {
  return onTarget(step, target, async (frame, local) => {
    const subject = await frame.page.reveal(local, marked);
    step.deliverTo(frame);
    return { subject };
  });
}

/** Makes later steps start from a frame, given by its element, its name or a part of its URL. */
export async function chooseFrame(step: Step, { target }: FrameStep): Promise<ActedJson> {
  if (!target) {
    step.tab.frameId = 0;
    return {};
  }
  const byElement = (): Promise<number | null> =>
    tryOnTarget(step, target, async (frame, local) => {
      await linkChildren(step, frame);
      return frame.page.frameIdOf(local);
    });
  const byNameOrUrl = async (): Promise<number | undefined> => {
    const wanted = target.by.case === "plain" ? target.by.value : undefined;
    const frames = wanted ? await framesBelow(step, await step.frame(0)) : [];
    const names = await Promise.all(frames.map(({ page }) => page.frameName()));
    const named = frames.filter((_, index) => names[index] === wanted);
    const found = named.length > 0 ? named : frames.filter(({ url }) => wanted && url.includes(wanted));
    return found.length === 1 ? found[0]?.id : undefined;
  };
  const id = await withRetries(step, target.given, async () => {
    const found = await byElement().catch(async (error) => (await byNameOrUrl()) ?? Promise.reject(error));
    if (found) return found;
    throw new Fault(
      "not_actionable",
      `${target.given} is a frame that has not loaded, or that extensions may not enter.`,
    );
  });
  const { url } = await step.frame(id);
  step.tab.frameId = id;
  return { subject: url };
}
