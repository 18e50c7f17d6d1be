// Searches the document and its shadow roots as one.

import { knownRoots } from "./dom.ts";

export function queryAll(selector: string): Element[] {
  return knownRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}
