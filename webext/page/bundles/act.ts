// What the worker can ask of a frame that an agent drives.
import { nextFrame } from "../../../extractors/next-frame.ts";
import { type Point, requireVisible } from "../aim.ts";
import { awaitDrawing, type Changes, changesSoFar, startWatching } from "../changes.ts";
import { noteListeners } from "../clickable.ts";
import { gathering } from "../collect/gathering.ts";
import { declarers } from "../declarers.ts";
import { witnessing } from "../described/witness.ts";
import { focusedElement, isFrame } from "../dom.ts";
import { dragging } from "../dragging.ts";
import { expose } from "../expose.ts";
import { exposing } from "../exposure.ts";
import * as fields from "../fields.ts";
import * as frames from "../frames.ts";
import * as guard from "../guard.ts";
import { highlight } from "../highlight.ts";
import { isSelector } from "../locate.ts";
import { stopLooking } from "../long-look.ts";
import { describe } from "../names.ts";
import { picking } from "../pick/picking.ts";
import { picturing } from "../picture.ts";
import { type Aim, aim, type Purpose, partMeant } from "../pointing.ts";
import { answer, answerText, showsText, wholeContents } from "../query.ts";
import { elementFor } from "../refs.ts";
import { Refusal } from "../refusal.ts";
import { scroll } from "../scroll.ts";
import { secretValues } from "../secrets.ts";
import { isSeen } from "../sight.ts";
import { type SnapshotOptions, snapshot } from "../snapshot.ts";
import { followStirrings } from "../stirrings.ts";
import { webStorage } from "../storage.ts";
import { styleFacts } from "../style-facts.ts";
import { heldElement, hold, keep, type LocalTarget, matchesOf } from "../target.ts";
import { uploading } from "../upload.ts";
import { choose, requireChoosable } from "../widgets/native-list.ts";
import { recheck } from "../widgets/recheck.ts";
import { beginSetting, resumeSetting } from "../widgets/setting.ts";
import { checkTyped } from "../widgets/text.ts";

const looking = {
  /** Asked when a page has been opened, which is the earliest that it can be followed. */
  title: () => {
    followStirrings();
    return document.title;
  },
  readyState: () => document.readyState,
  frameName: () => window.name,
  noteListeners,
  stopLooking,
  snapshot: async (options: SnapshotOptions, scope: LocalTarget | null) => {
    if (options.only && !isSelector(options.only)) {
      throw new Refusal("bad_input", `${options.only} is not a valid CSS selector.`, { final: true });
    }
    followStirrings();
    // Chrome converts one string several times faster than thousands of objects.
    return JSON.stringify(await snapshot(options, () => (scope ? hold(scope) : document.documentElement)));
  },
  get: async (target: LocalTarget, property: string, attribute: string) => {
    const element = hold(target);
    const whole = await wholeContents(element, property);
    if (whole) return { property: { content: whole.text }, note: whole.leftOut };
    return property === "text" ? answerText(element) : { property: answer(element, property, attribute) };
  },
  count: (target: LocalTarget) => {
    const { elements, loose } = matchesOf(target, true);
    return { all: elements.length, visible: elements.filter(isSeen).length, loose };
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
  drawnChanges: async (afterData = false): Promise<Changes> => {
    if (afterData) await nextFrame();
    await awaitDrawing();
    return changesSoFar();
  },
};

const pointing = {
  /** Picks an option of a native list instead, since that has no place on the page to press. */
  aim: (target: LocalTarget, purpose: Purpose, position: Point | null): Promise<Aim> | string => {
    const element = hold(target);
    const list = element instanceof HTMLOptionElement && purpose === "press" ? element.closest("select") : null;
    if (!list) return aim(element, purpose, partMeant(element, target, position));
    const chosen = [element as HTMLOptionElement];
    requireChoosable(list, chosen);
    startWatching();
    choose(list, chosen);
    return describe(element);
  },
  aimAtHeld: () => aim(heldElement(), "press"),
  staysAt: guard.staysAt,
  isHovered: guard.isHovered,
  disarm: guard.disarm,
  ...dragging,
};

const typing = {
  focus: (target: LocalTarget) => {
    const element = hold(target);
    fields.requireReachable(element);
    startWatching();
    fields.focus(fields.fieldFor(element, fields.takesText) ?? element);
    return describe(element);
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
  checkTyped: (text: string) => checkTyped(heldElement(), text),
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
  beginSetting,
  resumeSetting,
  recheck,
  ...framing,
  ...uploading,
  ...picturing,
  ...exposing,
  ...picking,
  ...declarers,
  ...styleFacts,
  ...gathering,
  ...witnessing,
  webStorage,
};

export type ActFunctions = typeof functions;

expose("act", functions, secretValues);
