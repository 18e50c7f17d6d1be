// What the worker can ask of a frame that an agent drives.
import { aimAt, expose as exposeElement, type Point, requireEnabled, requireVisible } from "../aim.ts";
import { addedContent, type Changes, changesSoFar, hasMutated, settle, startWatching } from "../changes.ts";
import * as choices from "../choices.ts";
import { noteListeners } from "../clickable.ts";
import { focusedElement, isFrame, nextFrame } from "../dom.ts";
import { expose } from "../expose.ts";
import * as fields from "../fields.ts";
import * as frames from "../frames.ts";
import * as guard from "../guard.ts";
import { highlight } from "../highlight.ts";
import { isPresented, isSelector } from "../locate.ts";
import { describe } from "../names.ts";
import { picturing } from "../picture.ts";
import { answer, showsText } from "../query.ts";
import { elementFor } from "../refs.ts";
import { Refusal } from "../refusal.ts";
import { checkedState, isNativeToggle } from "../roles.ts";
import { scroll } from "../scroll.ts";
import { secretValues } from "../secrets.ts";
import { type SnapshotOptions, snapshot } from "../snapshot.ts";
import { useStorage } from "../storage.ts";
import { heldElement, hold, keep, type LocalTarget, matchesOf } from "../target.ts";
import { uploading } from "../upload.ts";

export interface Aim {
  point: Point;
  subject: string;
}

/** press: the element must be enabled, and the press is guarded. drop: the pointer is already holding something. */
export type Purpose = "press" | "hover" | "drop";

async function aim(element: Element, purpose: Purpose): Promise<Aim> {
  if (purpose === "press") requireEnabled(element);
  const point = await aimAt(keep(element));
  if (purpose !== "drop") {
    startWatching();
    guard.arm(element);
  }
  return { point, subject: describe(element) };
}

const looking = {
  title: () => document.title,
  readyState: () => document.readyState,
  frameName: () => window.name,
  noteListeners,
  snapshot: (options: SnapshotOptions, scope: LocalTarget | null) => {
    if (options.only && !isSelector(options.only)) {
      throw new Refusal("bad_input", `${options.only} is not a valid CSS selector.`, { final: true });
    }
    // Chrome converts one string several times faster than thousands of objects.
    return JSON.stringify(snapshot(options, scope ? hold(scope) : undefined));
  },
  get: (target: LocalTarget, property: string, attribute: string) => answer(hold(target), property, attribute),
  count: (target: LocalTarget) => {
    const { elements, loose } = matchesOf(target, true);
    return { all: elements.length, visible: elements.filter(isPresented).length, loose };
  },
  showsText,
  scroll: (target: LocalTarget | null, x: number, y: number) => {
    const element = target ? hold(target) : undefined;
    startWatching();
    return scroll(element, x, y);
  },
  reveal: async (target: LocalTarget, marked: boolean) => {
    const element = hold(target);
    const [surface = element] = requireVisible(element);
    startWatching();
    surface.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    if (marked) highlight(surface);
    await nextFrame();
    return describe(element);
  },
  startWatching,
  settle: async (afterData = false): Promise<Changes> => {
    if (afterData) await nextFrame();
    await settle();
    return changesSoFar();
  },
};

const pointing = {
  /** Picks an option of a native list instead, since that has no place on the page to press. */
  aim: (target: LocalTarget, purpose: Purpose): Promise<Aim> | string => {
    const element = hold(target);
    const list = element instanceof HTMLOptionElement && purpose === "press" ? element.closest("select") : null;
    if (!list) return aim(element, purpose);
    startWatching();
    choices.setOptions(list, [element as HTMLOptionElement]);
    return describe(element);
  },
  aimAtHeld: () => aim(heldElement(), "press"),
  checkDropTarget: (target: LocalTarget) => void exposeElement(hold(target)),
  isHovered: guard.isHovered,
  disarm: guard.disarm,
  watchDrag: guard.watchDrag,
  dragState: guard.dragState,
};

const typing = {
  focus: (target: LocalTarget) => {
    const element = hold(target);
    fields.requireReachable(element);
    startWatching();
    fields.focus(fields.fieldFor(element, fields.takesText) ?? element);
    return describe(element);
  },
  prepareFill: (target: LocalTarget, text: string) => {
    const element = hold(target);
    startWatching();
    return { wantsKeys: fields.prepareFill(element, text), subject: describe(heldElement()) };
  },
  addedContent,
  reselect: () => fields.prepareFill(heldElement(), ""),
  prepareType: (target: LocalTarget) => {
    const element = hold(target);
    startWatching();
    fields.prepareType(element);
    return describe(heldElement());
  },
  /** Holds the focused element and says what it is. */
  holdFocused: () => {
    const element = keep(focusedElement() ?? document.documentElement);
    startWatching();
    return {
      subject: element === document.body ? "the page" : describe(element),
      takesText: fields.takesText(element),
      isFrame: isFrame(element),
      frameId: frames.frameIdOf(element),
    };
  },
  readBack: async (text: string, within: boolean) => {
    await settle();
    const reading = fields.readBack(heldElement(), text, within);
    return reading && { ...reading, pageChanged: hasMutated() };
  },
};

const choosing = {
  kindOfField: (target: LocalTarget) => {
    const element = hold(target);
    if (isNativeToggle(element) && element.type === "radio") return "radio";
    if (checkedState(element) !== undefined) return "toggle";
    return element.matches("select") || (choices.isCustomList(element) && !fields.takesText(element)) ? "list" : "text";
  },
  /** Sets a native list and returns its options' labels, or returns null for a list that has to be clicked. */
  select: (target: LocalTarget, wanted: string[]) => {
    const element = hold(target);
    const list = choices.nativeList(element);
    if (!list && !choices.isCustomList(element))
      throw fields.refuse(element, "is not a list. Click it, then the option.");
    if (!list) return { subject: describe(element), labels: null };
    const options = choices.optionsNamed(list, wanted);
    startWatching();
    choices.setOptions(list, options);
    return { subject: describe(list), labels: options.sort((a, b) => a.index - b.index).map(({ label }) => label) };
  },
  selectedLabels: async () => {
    await settle();
    const list = heldElement();
    return list.isConnected && list instanceof HTMLSelectElement
      ? [...list.selectedOptions].map(({ label }) => label)
      : null;
  },
  isListOpen: (target: LocalTarget) => choices.shownOptions(hold(target)).length > 0,
  /** Null for an option that is one of several chosen, which a press would take back. */
  aimAtOption: (target: LocalTarget, wanted: string) => {
    const option = keep(choices.customOption(hold(target), wanted));
    return choices.isAmongChosen(option) ? null : aim(option, "press");
  },
  isOptionTaken: () => choices.isTaken(heldElement()),
  /** With a label, the target is any button of a radio group. */
  holdToggle: (target: LocalTarget, label: string | null) => {
    const element = choices.toggleFor(hold(target));
    const toggle = keep(label === null ? element : choices.radioNamed(element as HTMLInputElement, label));
    return {
      subject: describe(toggle),
      state: checkedState(toggle),
      isRadio: toggle.matches("[type=radio],[role=radio]"),
    };
  },
  /** Null once the page has replaced or removed the element. */
  heldState: () => (heldElement().isConnected ? checkedState(heldElement()) : null),
};

const framing = {
  linkByIndex: frames.linkByIndex,
  linkByMessage: frames.linkByMessage,
  isLinked: frames.isLinked,
  exposeInFrame: frames.exposeInFrame,
  translate: frames.translate,
  frameAt: frames.frameAt,
  removeForeignFrames: frames.removeForeignFrames,
  /** Null for a frame that is not linked yet. */
  visibleFrameIds: () => frames.visibleFrames().map((frame) => frames.frameIdOf(frame) ?? null),
  frameIdsOfRefs: (refs: number[]) => refs.map((ref) => frames.frameIdOf(elementFor(ref)) ?? null),
  frameIdOf: (target: LocalTarget) => {
    const element = hold(target);
    if (!isFrame(element)) throw fields.refuse(element, "is not a frame. A snapshot shows frames as Iframe lines.");
    return frames.frameIdOf(element) ?? null;
  },
  /** Answers the event that the worker sends to each script context in search of this frame's. */
  answerProbe: (name: string) =>
    addEventListener(name, (event) => event.preventDefault(), { signal: AbortSignal.timeout(5000) }),
};

const functions = {
  ...looking,
  ...pointing,
  ...typing,
  ...choosing,
  ...framing,
  ...uploading,
  ...picturing,
  useStorage,
};

export type ActFunctions = typeof functions;

expose("act", functions, secretValues);
