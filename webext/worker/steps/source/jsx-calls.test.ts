import assert from "node:assert/strict";
import { test } from "node:test";
import type { Claim } from "./claims.ts";
import { callWrittenAt, isNamed, jsxCallsIn, mayHaveMade } from "./jsx-calls.ts";

const CODE = `function Card({ busy, title }) {
  // jsx("div", {})
  if (busy) return /* @__PURE__ */ _jsxDEV("div", { className: "busy", children: "Wait :)" }, void 0, false, { fileName: f, lineNumber: 2, columnNumber: 20 }, this);
  if (!title) return (0, runtime.jsx)("div", { ...rest, role: "note" });
  return jsxs("div", { title, "aria-label": name(title), style: { className: "x" }, children: [
    jsx("div", { title, "aria-label": "", style: null }), jsx(ui.Button, {}) ] });
}`;

function linesThatFit(tag: string, props: Record<string, string | null>, isRoot: boolean): number[] {
  const react = { isElement: tag === "div", isRoot, stack: "", isCurrent: false, props };
  const claim: Claim = { tag, component: "Card", react };
  const calls = jsxCallsIn(CODE).filter((call) => isNamed(call, claim) && mayHaveMade(call, claim));
  return calls.map(({ at }) => CODE.slice(0, at).split("\n").length);
}

test("a call is ruled out by its props and its place, and never while it spreads some", () => {
  const titled = { title: "A", "aria-label": "", style: null };
  assert.deepEqual(linesThatFit("div", { className: "busy", children: "Wait :)" }, true), [3, 4]);
  assert.deepEqual(linesThatFit("div", { className: "idle" }, true), [4]);
  assert.deepEqual(linesThatFit("div", { ...titled, children: null }, true), [4, 5]);
  assert.deepEqual(linesThatFit("div", titled, false), [4, 6]);
  assert.deepEqual(linesThatFit("Button", { size: "default" }, false), [6]);
});

test("a call is found by the place that the compiler wrote into it", () => {
  assert.equal(callWrittenAt(jsxCallsIn(CODE), 2, 20)?.at, CODE.indexOf("_jsxDEV"));
  assert.equal(callWrittenAt(jsxCallsIn(CODE), 2, 2), undefined);
});

test("a text whose brackets do not pair up gives no calls", () => {
  assert.deepEqual(jsxCallsIn(`() => /[(]/.test(a) || /\\(/.test(b) && jsx("p", {})`), []);
});
