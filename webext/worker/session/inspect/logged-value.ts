// Words a value that a page has logged. Nothing here runs the page's getters or a proxy's traps.
import type { Protocol } from "devtools-protocol";
import { maskBody } from "../../../policy/mask-traffic.ts";
import { HIDDEN, isCardNumber, isSecretPair } from "../../../policy/secrecy.ts";
import { send } from "../../browser/debugger.ts";
import type { Process } from "../../browser/tab-debugger.ts";
import { cut } from "./cut.ts";

export type Value = Protocol.Runtime.RemoteObject;
type Preview = Protocol.Runtime.ObjectPreview;
type Brief = { type: string; subtype?: string; value?: string };

/** The levels below a logged object whose members are shown. */
const DEPTH = 2;
const MAX_MEMBERS = 30;
/** Chrome sends all of an object's members or none, so a larger one is not asked for. */
const MAX_ASKED_MEMBERS = 1000;
const MAX_QUESTIONS = 40;
const MAX_STRING = 200;
/** Chrome's previews cut the middle out of a string that is longer. */
const PREVIEW_STRING = 100;
/** Their description says more than their members. */
const DESCRIBED = /^(error|node|date|regexp)$/;
const COUNT = `function () { let n = 0; for (const key in this) if (++n > ${MAX_ASKED_MEMBERS}) break; return n }`;

const isList = (subtype?: string): boolean => subtype === "array" || subtype === "typedarray";
const isAbridged = ({ type, value = "" }: Brief): boolean =>
  type === "string" && value.length === PREVIEW_STRING && value[PREVIEW_STRING / 2] === "…";

function briefOf({ type, subtype, value, description }: Value): Brief {
  return { type, subtype, value: description ?? (type === "undefined" ? type : String(value)) };
}

/** A member that is not opened, hidden if its name says that it is a secret. */
function briefText(name: string, brief: Brief): string {
  const { type, value = type } = brief;
  if (type === "function" || type === "accessor") return type === "function" ? "ƒ" : "(getter)";
  if (type === "object") return cut(value.split("\n", 1)[0] ?? "", MAX_STRING);
  if (isSecretPair(name, value) || isCardNumber(value, [name])) return HIDDEN;
  if (type !== "string") return cut(value, MAX_STRING);
  // The end of a secret would not be recognised without its start.
  const text = isAbridged(brief) ? value.slice(0, PREVIEW_STRING / 2 + 1) : cut(value, MAX_STRING);
  return JSON.stringify(maskBody(text));
}

function bracketed({ subtype, description = "" }: Value | Preview, items: string[], hasMore: boolean): string {
  const body = [...items, ...(hasMore ? ["…"] : [])].join(", ");
  return isList(subtype) ? `[${body}]` : `${description === "Object" ? "" : `${description} `}{${body}}`;
}

/** An item of a list goes by the list's name, since that is what tells a secret. */
function member(owner: Value | Preview, ownerName: string, name: string): { label: string; name: string } {
  return isList(owner.subtype) && /^\d+$/.test(name)
    ? { label: "", name: ownerName }
    : { label: `${cut(name, MAX_STRING)}: `, name };
}

function previewText(preview: Preview, ownName: string): string {
  const brief = ({ type, description }: Preview): Brief => ({ type, value: description });
  const items = preview.entries
    ? preview.entries.map(({ key, value }) =>
        key
          ? `${briefText("", brief(key))} => ${briefText(key.description ?? "", brief(value))}`
          : briefText(ownName, brief(value)),
      )
    : preview.properties.map((property) => {
        const { label, name } = member(preview, ownName, property.name);
        return label + briefText(name, property);
      });
  return bracketed(preview, items, preview.overflow);
}

/** The value as Chrome saw it when it was logged: an object's first few members. */
export function textOf(value: Value): string {
  const { preview, subtype } = value;
  return preview && !DESCRIBED.test(subtype ?? "") ? previewText(preview, "") : (briefOf(value).value ?? "");
}

/** Whether opening it would show more than its preview does. */
export function hasMore({ preview, subtype }: Value): boolean {
  if (!preview || DESCRIBED.test(subtype ?? "")) return false;
  const isDeep = ({ type, subtype = "" }: Brief): boolean =>
    type === "object" && subtype !== "null" && !DESCRIBED.test(subtype);
  return (
    subtype === "proxy" ||
    preview.overflow ||
    preview.properties.some((property) => isDeep(property) || isAbridged(property)) ||
    (preview.entries ?? []).some(({ value }) => isDeep(value))
  );
}

/** Opens the objects of one message, within one budget. */
export class Opener {
  readonly #process: Process;
  #questions = MAX_QUESTIONS;

  constructor(process: Process) {
    this.#process = process;
  }

  async text(value: Value): Promise<string> {
    return (hasMore(value) && (await this.#open(value, "", 0).catch(() => undefined))) || textOf(value);
  }

  async #nested(value: Value, name: string, depth: number): Promise<string> {
    const { preview, subtype, type, objectId } = value;
    if (type !== "object" || !objectId || DESCRIBED.test(subtype ?? "") || depth > DEPTH)
      return briefText(name, briefOf(value));
    // What an object holds internally, such as a promise's result, comes with no preview.
    const opens = !preview || subtype === "proxy" || (hasMore(value) && depth < DEPTH);
    const opened = opens && (await this.#open(value, name, depth));
    return opened || (preview ? previewText(preview, name) : briefText(name, briefOf(value)));
  }

  /** Undefined if the preview has to do. */
  async #open(value: Value, ownName: string, depth: number): Promise<string | undefined> {
    if (this.#questions-- <= 0 || (await this.#isHuge(value))) return undefined;
    const { result, internalProperties = [] } = await this.#membersOf(value);
    const internal = (name: string): Value | undefined => internalProperties.find((one) => one.name === name)?.value;
    const [target, entries] = [internal("[[Target]]"), internal("[[Entries]]")];
    if (value.subtype === "proxy") {
      // A proxy's preview is of its target's members.
      const preview = value.preview && { ...value.preview, subtype: target?.subtype, description: target?.description };
      return target && this.#nested({ ...target, preview }, ownName, depth);
    }
    if (depth === 0 && hasChanged(value, result)) return undefined;
    if (entries) return this.#openEntries(value, entries, ownName, depth);
    const previewed = new Set(value.preview?.properties.map(({ name }) => name));
    const members = [
      ...result.filter(({ enumerable, symbol, name }) => previewed.has(name) || (enumerable && !symbol)),
      ...internalProperties.filter(({ name }) => previewed.has(name)),
    ];
    // A list's preview has up to a hundred items, which is more than this would show of plain ones.
    const isPlain = value.preview?.properties.every(({ type }) => type !== "object");
    if (members.length > MAX_MEMBERS && isList(value.subtype) && isPlain) return undefined;
    const items = members.slice(0, MAX_MEMBERS).map(async (property) => {
      const { label, name } = member(value, ownName, property.name);
      return label + (property.value ? await this.#nested(property.value, name, depth + 1) : "(getter)");
    });
    return bracketed(value, await Promise.all(items), members.length > MAX_MEMBERS);
  }

  async #openEntries(owner: Value, entries: Value, ownName: string, depth: number): Promise<string> {
    const all = (await this.#membersOf(entries)).result.flatMap(({ name, value }) =>
      /^\d+$/.test(name) && value ? value : [],
    );
    const shown = all.slice(0, Math.min(MAX_MEMBERS, Math.max(0, this.#questions)));
    this.#questions -= shown.length;
    const items = shown.map(async (entry) => {
      const { result } = await this.#membersOf(entry);
      const [key, value] = ["key", "value"].map((part) => result.find(({ name }) => name === part)?.value);
      const text = value ? await this.#nested(value, key ? String(key.value) : ownName, depth + 1) : "";
      return key ? `${briefText("", briefOf(key))} => ${text}` : text;
    });
    return bracketed(owner, await Promise.all(items), shown.length < all.length);
  }

  #membersOf({ objectId = "" }: Value): Promise<Protocol.Runtime.GetPropertiesResponse> {
    return send(this.#process, "Runtime.getProperties", { objectId, ownProperties: true, generatePreview: true });
  }

  async #isHuge({ objectId, subtype, description = "", preview }: Value): Promise<boolean> {
    if (subtype === "proxy" || preview?.overflow === false) return false;
    const size = /\((\d+)\)$/.exec(description)?.[1];
    if (size) return Number(size) > MAX_ASKED_MEMBERS;
    const counting = { objectId, functionDeclaration: COUNT, throwOnSideEffect: true, silent: true };
    return !((await send(this.#process, "Runtime.callFunctionOn", counting)).result.value <= MAX_ASKED_MEMBERS);
  }
}

/** The page ran on before we could ask. If its members are no longer what was logged, they would mislead. */
function hasChanged({ preview }: Value, members: Protocol.Runtime.PropertyDescriptor[]): boolean {
  if (!preview || preview.entries) return false;
  const names = new Set(preview.properties.map(({ name }) => name));
  const isAdded = ({ name, enumerable, symbol, value }: Protocol.Runtime.PropertyDescriptor): boolean =>
    enumerable && !symbol && value !== undefined && !names.has(name);
  if (!preview.overflow && members.some(isAdded)) return true;
  return preview.properties.some((logged) => {
    const now = members.find(({ name }) => name === logged.name);
    if (!now) return !/^(\[\[|#)/.test(logged.name);
    if (!now.value || now.value.type === "function" || (logged.value?.length ?? 0) >= PREVIEW_STRING) return false;
    return briefOf(now.value).value !== logged.value;
  });
}
