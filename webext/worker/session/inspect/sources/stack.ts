// Finds the positions in the text of a stack, and rewrites them.
import type { Position } from "./map.ts";
import type { CodePosition } from "./source-maps.ts";

const FRAME = /^([ \t]*at (?:async )?(?:.{1,300}? \()?)(\S{1,2000}):(\d+):(\d+)(?=\)?$)/gm;

/** The frames of V8's stacks in a text, innermost first. */
export function framesIn(text: string): CodePosition[] {
  return Array.from(text.matchAll(FRAME), ([, , url = "", line, column]) => ({
    url,
    line: Number(line),
    column: Number(column),
  }));
}

/** Puts each place where the frame of the same index in framesIn is. */
export function withPlaces(text: string, places: ((Position & { file: string }) | undefined)[]): string {
  let index = 0;
  return text.replace(FRAME, (frame, start: string) => {
    const place = places[index++];
    return place ? `${start}${place.file}:${place.line}:${place.column}` : frame;
  });
}
