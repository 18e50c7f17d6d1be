// The table of steps, with the right that each needs.
import { Fault } from "../../../bridge/wire/fault.ts";
import type { Act, ActedJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { Right } from "../../policy/rules.ts";
import type { Call } from "../gate/call.ts";
import { handOver } from "../session/handover.ts";
import type { Session } from "../session/session.ts";
import type { DrivenTab } from "../session/tab.ts";
import { capture } from "./capture.ts";
import { collectRows } from "./collect.ts";
import { drag } from "./drag.ts";
import { download } from "./files/download.ts";
import { pdf, screenshot } from "./files/picture.ts";
import { stage, upload } from "./files/upload.ts";
import { showConsole } from "./inspect/console.ts";
import { cookies, storage } from "./inspect/cookies.ts";
import { setGeo, setMedia, setOffline, setScreen } from "./inspect/emulation.ts";
import { route, setHeaders, unroute } from "./inspect/interception.ts";
import { showRequest, showRequests } from "./inspect/network.ts";
import { record } from "./inspect/recording.ts";
import { state, tabForState } from "./inspect/state.ts";
import { focus, insert, key } from "./keyboard.ts";
import { chooseFrame, get, reveal, scroll } from "./look.ts";
import { mouse } from "./mouse.ts";
import { dialog, history, open } from "./navigate.ts";
import { takePick } from "./pick/take.ts";
import { click, hover } from "./pointer.ts";
import { recheck } from "./recheck.ts";
import { evaluate, waitForScript } from "./script.ts";
import { check, fill, select, type } from "./set.ts";
import { snapshot } from "./snapshot.ts";
import { sourceOf } from "./source/source.ts";
import type { Step } from "./step.ts";
import { closeOneTab, closeSession, keepTab, listTabs, switchTab, tabToLoadIn } from "./tabs.ts";
import { startVideo, video } from "./video/videos.ts";
import { wait } from "./waiting.ts";

export type StepName = NonNullable<Act["step"]["case"]>;
type Input<N extends StepName> = Extract<Act["step"], { case: N }>["value"];

/** A step that runs in a tab, in that tab's turn, with the debugger attached. */
export interface PageStep<I> {
  /** What the gate must allow on each frame that the step touches. */
  right: Right;
  run(step: Step, input: I): Promise<ActedJson>;
  /** Picks or makes the tab. By default it is the current one. */
  tab?(session: Session, input: I): Promise<DrivenTab>;
  /** Where the step is going. The gate is asked before a tab is made for it. */
  destination?(input: I): string;
  /** The default wait for a target or a condition, if not the brief one of an action. */
  timeoutMs?: number;
  /** The step begins as a read, and asks for more itself before it presses or loads anything. */
  mayOperate?: boolean;
  /** The step can run while a dialog blocks the page. */
  despiteDialog?(input: I): boolean;
}

/** A step that touches no page, and waits for no tab. */
export interface SessionStep<I> {
  inSession(call: Call, session: Session, input: I): Promise<ActedJson>;
}

const LONG_MS = 25_000;

async function newTab(session: Session, { label }: { label: string }): Promise<DrivenTab> {
  if (label && session.tabs.some(({ record }) => record.label === label)) {
    throw new Fault(
      "bad_input",
      `A tab is already labelled "${label}". Switch to it with \`tab ${label}\`, or choose another label.`,
    );
  }
  return session.open(label);
}

async function anyTab(session: Session): Promise<DrivenTab> {
  return session.current ?? session.open();
}

export const steps: { [N in StepName]: PageStep<Input<N>> | SessionStep<Input<N>> } = {
  open: {
    right: "read",
    mayOperate: true,
    run: open,
    timeoutMs: LONG_MS,
    tab: tabToLoadIn,
    destination: ({ url }) => url,
  },
  history: { right: "read", mayOperate: true, run: history, timeoutMs: LONG_MS },
  capture: { right: "read", run: capture },
  collect: { right: "read", mayOperate: true, run: collectRows },
  snapshot: { right: "read", run: snapshot },
  get: { right: "read", run: get, despiteDialog: ({ target }) => !target },
  wait: { right: "read", run: wait, timeoutMs: LONG_MS },
  scroll: { right: "read", run: scroll },
  reveal: { right: "read", run: reveal },
  highlight: { right: "read", run: (step, input) => reveal(step, input, true) },
  frame: { right: "read", run: chooseFrame },

  click: { right: "act", run: click },
  hover: { right: "act", run: hover },
  drag: { right: "act", run: drag },
  mouse: { right: "act", run: mouse },
  focus: { right: "act", run: focus },
  fill: { right: "act", run: fill },
  type: { right: "act", run: type },
  insert: { right: "act", run: insert },
  key: { right: "act", run: key },
  select: { right: "act", run: select },
  check: { right: "act", run: check },
  recheck: { right: "read", run: recheck },
  dialog: { right: "act", run: dialog, despiteDialog: () => true },

  eval: { right: "script", run: evaluate, timeoutMs: LONG_MS },
  poll: { right: "script", run: waitForScript, timeoutMs: LONG_MS },

  stage: { inSession: stage },
  // The upload right is asked for once the input is found, so that the user is shown the frame that gets the files.
  upload: { right: "read", mayOperate: true, run: upload },
  download: { right: "read", mayOperate: true, run: download, timeoutMs: LONG_MS },
  screenshot: { right: "read", run: screenshot },
  pdf: { right: "read", run: pdf, timeoutMs: LONG_MS },
  startVideo: { right: "read", run: startVideo },
  video: { inSession: video },

  console: { right: "read", run: showConsole, despiteDialog: () => true },
  requests: { right: "read", run: showRequests, despiteDialog: () => true },
  request: { right: "script", run: showRequest },
  record: { right: "script", run: record, timeoutMs: LONG_MS, tab: anyTab },
  route: { right: "script", run: route, tab: anyTab },
  unroute: { right: "read", run: unroute },
  headers: { right: "script", run: setHeaders, tab: anyTab },
  cookies: { right: "script", run: cookies, tab: anyTab },
  storage: { right: "script", run: storage },
  state: { right: "script", run: state, timeoutMs: LONG_MS, tab: tabForState },

  screen: { right: "read", run: setScreen, tab: anyTab },
  media: { right: "read", run: setMedia, tab: anyTab },
  offline: { right: "act", run: setOffline, tab: anyTab },
  geo: { right: "act", run: setGeo, tab: anyTab },

  newTab: { right: "read", run: open, timeoutMs: LONG_MS, tab: newTab, destination: ({ url }) => url },
  listTabs: { inSession: listTabs },
  switchTab: { inSession: switchTab },
  closeTab: { inSession: closeOneTab },
  keepTab: { inSession: keepTab },
  close: { inSession: closeSession },
  handover: { inSession: handOver },
  pick: { inSession: takePick },
  source: { right: "read", run: sourceOf },
};
