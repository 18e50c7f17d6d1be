// The frame's localStorage and sessionStorage, which our world shares with the page's.

import { Fault } from "../../bridge/wire/fault.ts";
import type { NamedTextJson } from "../../bridge/wire/gen/tabwire/v1/act_pb.ts";

/** Returns the entries afterwards as JSON: all of them, or the one with this key. */
export function webStorage(area: string, action: string, key: string | null, value: string): NamedTextJson[] {
  try {
    const store = area === "session" ? sessionStorage : localStorage;
    if (action === "clear") store.clear();
    if (action === "set") store.setItem(key ?? "", value);
    const keys = Array.from({ length: store.length }, (_, index) => store.key(index) ?? "");
    const wanted = keys.filter((name) => key === null || name === key);
    return wanted.map((name) => ({ name: name.toWellFormed(), content: store.getItem(name)?.toWellFormed() }));
  } catch (error) {
    const code = error instanceof DOMException && error.name === "QuotaExceededError" ? "too_large" : "blocked";
    throw new Fault(code, `The page's ${area} storage refused: ${Fault.from(error).message}`);
  }
}
