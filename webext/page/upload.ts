// Puts files into a file input. Files made here are real ones to the page, and go out with a native submit.

import { requireEnabled } from "./aim.ts";
import { awaitDrawing, startWatching } from "./changes.ts";
import { knownRoots } from "./dom.ts";
import { fieldFor, refuse } from "./fields.ts";
import { describe } from "./names.ts";
import { hold, type LocalTarget } from "./target.ts";

export interface FileFacts {
  name: string;
  type: string;
  lastModified: number;
}

let input: HTMLInputElement | undefined;
let pieces: Blob[][] = [];

function isFileInput(candidate: unknown): candidate is HTMLInputElement {
  return candidate instanceof HTMLInputElement && candidate.type === "file";
}

function chosenInput(): HTMLInputElement {
  if (!input) throw new Error("no file input has been chosen");
  return input;
}

function accepts({ accept }: HTMLInputElement, { name, type }: File): boolean {
  const kinds = accept.toLowerCase().match(/[^,\s]+/g) ?? ["*/*"];
  const fits = (kind: string): boolean =>
    kind.endsWith("/*") ? type.startsWith(kind.slice(0, -1)) : kind === type || name.toLowerCase().endsWith(kind);
  return kinds.includes("*/*") || kinds.some(fits);
}

export const uploading = {
  /** Says whether the target is or holds a file input. If not, it has to be clicked. */
  findFileInput(target: LocalTarget): { subject: string; found: boolean } {
    const element = hold(target);
    input = fieldFor(element, isFileInput) as HTMLInputElement | undefined;
    if (input) requireEnabled(input);
    return { subject: describe(element), found: input !== undefined };
  },

  /** Waits for the event by which the worker points out the input whose chooser opened. */
  expectFileInput(eventName: string): void {
    const note = (event: Event): void => {
      input ??= [event.composedPath()[0], (event as FocusEvent).relatedTarget].find(isFileInput);
    };
    const options = { capture: true, signal: AbortSignal.timeout(5000) };
    // A closed root hides the event's path from the window.
    for (const root of [window, ...knownRoots()]) root.addEventListener(eventName, note, options);
  },

  hasFileInput: (): boolean => input !== undefined,

  expectFiles(count: number): void {
    const field = chosenInput();
    if (field.webkitdirectory) throw refuse(field, "asks for a folder, which cannot be uploaded. Ask the user.");
    if (count > 1 && !field.multiple) throw refuse(field, `takes one file, not ${count}. Upload one at a time.`);
    pieces = Array.from({ length: count }, () => []);
  },

  takePiece(index: number, base64: string): void {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    pieces[index]?.push(new Blob([bytes]));
  },

  /** Returns what the caller should know, if anything. */
  async attachFiles(facts: FileFacts[]): Promise<string> {
    const field = chosenInput();
    const files = facts.map(({ name, ...options }, index) => new File(pieces[index] ?? [], name, options));
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    [input, pieces] = [undefined, []];
    field.files = transfer.files;
    if (field.files.length !== files.length) throw refuse(field, "did not take the files.");
    startWatching();
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    field.dispatchEvent(new Event("change", { bubbles: true }));
    await awaitDrawing();
    const odd = files.find((file) => !accepts(field, file));
    if (odd) return `The input asks for ${field.accept.slice(0, 100)}, so the site may refuse ${odd.name}.`;
    return field.files?.length ? "" : "The page then emptied the input, having taken the files or refused them.";
  },
};
