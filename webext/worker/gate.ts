// The one place that decides what an agent may touch.
import { Fault } from "../../bridge/wire/fault.ts";
import type { Call } from "./call.ts";

export type Right = "read" | "act" | "script" | "upload";

export interface Access {
  right: Right;
  /** The committed URL of the frame, or the URL about to be requested. */
  url: string;
}

/** Returns when the access is allowed, and throws otherwise. */
export async function admit(call: Call, access: Access): Promise<void> {
  call.signal.throwIfAborted();
  if (!isWebPage(access.url)) {
    throw new Fault("denied", `tabwire works on http and https pages only, not on ${access.url.split(/[?#]/)[0]}`);
  }
}

/** Whether the access is allowed as things stand. It never asks the user, so it suits frames that a page pulls in. */
export async function permits(_call: Call, access: Access): Promise<boolean> {
  return isWebPage(access.url);
}

function isWebPage(url: string): boolean {
  return /^https?:\/\//i.test(url);
}
