// What a kind of control must provide. Only the worker can make real input, so `set` asks for each piece by yielding it.

import type { Aim } from "../pointing.ts";

export type Command = "fill" | "type" | "select" | "check";

export type Input =
  | { kind: "press"; aim: Aim }
  | { kind: "chord"; chord: string }
  /** Key by key. */
  | { kind: "type"; text: string }
  /** All at once, as from an input method. */
  | { kind: "insert"; text: string }
  /** No input: the widget is about to change the control by script, or only wants a receipt. */
  | { kind: "script" };

/** What the worker saw of a piece of input. */
export interface Receipt {
  /** Why a press was held back. It may be tried again. */
  heldBack?: string;
  /** The page has made a request since the first piece of input. */
  askedForData: boolean;
  /** Such a request is still unanswered. */
  awaitsData?: boolean;
}

/** How a `set` that did not fail ended. */
export interface Outcome {
  /** What was set, if not the control that `set` was given. */
  subject?: string;
  note?: string;
  /** The input was sent, and its effect could not be seen. Such an outcome carries no ✓. */
  unconfirmed?: boolean;
  /** The labels that a list now shows as chosen. */
  chosen?: string[];
}

export type Work<T = Outcome> = AsyncGenerator<Input, T, Receipt>;

/** What the caller asked for. */
export interface Wanted {
  /** Undefined for `form`, which sets a control of any kind. */
  command: Command | undefined;
  values: [string, ...string[]];
  /** With "type": the control has the focus, and the text goes where its caret is. */
  atCaret: boolean;
  /** When to stop waiting for the page, by Date.now(). */
  deadline: number;
  /** Looks the target up afresh, for a control that the page may have drawn anew. */
  findAgain(): Element;
}

export interface Contents {
  text: string;
  /** Says what the text lacks, if anything. */
  leftOut?: string;
}

export interface Widget {
  /** The commands that set this kind of control. */
  commands: Command[];
  /** The control of this kind that the element is, labels or wraps. */
  matches(element: Element): Element | undefined;
  /** What the control holds, secret or not. */
  read(control: Element): string;
  /** For `get value`, where `read` would give only what is drawn. It may move the caret. */
  readWhole?(control: Element): Promise<Contents>;
  /** Brings the control to the wanted state and reads that back, or throws. */
  set(control: Element, wanted: Wanted): Work;
  /** What to say when the page is replaced before `set` has read the result. */
  ifPageLeft?: string;
}
