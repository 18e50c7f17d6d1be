// What the picking overlay and the worker tell each other over their port.

export const PICK_PORT = "pick ";
export const MAX_MARKS = 10;
export const MAX_REMARK = 4000;

/** An element as the overlay draws it, in the pixels of the tab's viewport. */
export interface Outline {
  label: string;
  /** Null once the element has left the page or is hidden. */
  box: { x: number; y: number; width: number; height: number } | null;
}

export interface Recipient {
  /** Empty for whichever agent next runs `pick`. */
  session: string;
  name: string;
}

export type FromOverlay =
  | { kind: "move" | "toggle"; x: number; y: number }
  | { kind: "wheel"; x: number; y: number; across: number; down: number }
  | { kind: "leave" | "cancel" }
  | { kind: "drop" | "widen"; key: string }
  | { kind: "remark"; text: string }
  | { kind: "send"; text: string; session: string };

export type ToOverlay =
  | { kind: "begin"; reason: string; remark: string; recipients: Recipient[]; shares: boolean }
  | { kind: "draw"; hovered: Outline | null; marks: (Outline & { key: string })[] };
