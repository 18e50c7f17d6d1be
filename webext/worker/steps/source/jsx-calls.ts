// Finds the calls that JSX was compiled to in a function's text, and which of them can have made a given element.
import type { Claim } from "./claims.ts";

export interface JsxCall {
  /** Its offset in the text. */
  at: number;
  /** Its first argument, such as "div" in quotes, or Product. */
  type: string;
  /** The text of each object among its arguments, without what is nested in that. The first has the props. */
  objects: string[];
  outer: JsxCall | undefined;
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TOKEN = new RegExp(
  String.raw`(?<comment>/\*.*?\*/|//[^\n]*)|${STRING}|\x60(?:\\.|[^\x60\\])*\x60|(?<call>\b(?:_*jsxs?(?:DEV)?\d*|createElement)\)?\()|[()[\]{}]|[\w$]+|.`,
  "gs",
);
const PROP = new RegExp(String.raw`(?:^|,)\s*(${STRING}|[\w$]+)\s*(?::\s*(?:(${STRING})\s*(?=,|$))?|(?=,|$))`, "g");

/** Empty if the brackets do not pair up, as a regular expression in the text can cause. */
export function jsxCallsIn(code: string): JsxCall[] {
  const calls: JsxCall[] = [];
  const open: { call?: JsxCall; objectOf?: JsxCall }[] = [];
  for (const { 0: token, index: at, groups } of code.matchAll(TOKEN)) {
    const { call, objectOf } = open.at(-1) ?? {};
    if (groups?.comment) continue;
    if (/^[)\]}]$/.test(token)) {
      if (!open.pop()) return [];
    } else if (groups?.call) {
      // Bundlers write (0, runtime.jsx)(…).
      if (token.includes(")")) open.pop();
      const type = /^\s*([^,)]*)/.exec(code.slice(at + token.length, at + 300))?.[1] ?? "";
      const found: JsxCall = { at, type, objects: [], outer: open.findLast((each) => each.call)?.call };
      calls.push(found);
      open.push({ call: found });
    } else if (/^[([{]$/.test(token)) {
      if (objectOf) objectOf.objects[objectOf.objects.length - 1] += "…";
      if (token === "{") call?.objects.push("");
      open.push({ objectOf: token === "{" ? call : undefined });
    } else if (objectOf) objectOf.objects[objectOf.objects.length - 1] += token;
  }
  return open.length === 0 ? calls : [];
}

const isElement = (call: JsxCall | undefined): boolean => /^["']/.test(call?.type ?? "");

export function isNamed({ type }: JsxCall, { tag, react }: Claim): boolean {
  return react?.isElement ? type.slice(1, -1) === tag : type.split(/[^\w$]+/).includes(tag);
}

/** False only if the call cannot have made the element. */
export function mayHaveMade(call: JsxCall, { react }: Claim): boolean {
  if (!react) return false;
  if (react.isRoot && isElement(call.outer)) return false;
  const [props = ""] = call.objects;
  // What is put into a component may be cloned with other props, and a component may have defaults.
  const isOpen = props.includes("...") || (call.outer && !isElement(call.outer) && !react.isRoot);
  if (isOpen || call.objects.length === 0 || /^\s*fileName:/.test(props)) return true;
  const written = new Map(Array.from(props.matchAll(PROP), ([, name = "", text]) => [name.replace(/["']/g, ""), text]));
  for (const [name, text] of written) {
    if (/^(key|ref|__self|__source)$/.test(name)) continue;
    if (!(name in react.props)) return false;
    if (text && !text.includes("\\") && react.props[name] !== text.slice(1, -1)) return false;
  }
  return !react.isElement || Object.keys(react.props).every((name) => name === "children" || written.has(name));
}

/** The call whose debugging argument names that place. */
export function callWrittenAt(calls: JsxCall[], line: number, column: number): JsxCall | undefined {
  const place = new RegExp(String.raw`lineNumber:\s*${line},\s*columnNumber:\s*${column}\b`);
  return calls.find(({ objects }) => objects.some((text) => place.test(text)));
}
