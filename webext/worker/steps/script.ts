// Runs an agent's JavaScript in the page's own world. The debugger is not bound by the page's content security policy.
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../bridge/wire/fault.ts";
import type { ActedJson, EvalStep } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { ScriptContext } from "../browser/contexts.ts";
import { send } from "../browser/debugger.ts";
import { DocumentGone } from "../browser/inject.ts";
import { abortable, within } from "../browser/wait.ts";
import { contextOf } from "./frames.ts";
import type { Frame, Step } from "./step.ts";
import { poll, withRetries } from "./target.ts";

const MAX_JSON_LENGTH = 8 << 20;
const OBJECT_GROUP = "tabwire-eval";
const CONTEXT_GONE = /context was destroyed|navigated or closed|Cannot find context|Could not find object/i;

/** Runs in the page, as text. JSON.stringify alone gives {} for the values that scripts most often return. */
async function toJsonText(this: unknown, isCall: boolean, maxLength: number): Promise<string | undefined> {
  const ancestors: unknown[] = [];
  function replace(this: unknown, _key: string, value: unknown): unknown {
    if (typeof value === "bigint" || typeof value === "function") return String(value).slice(0, 200);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Element) return `<${value.localName}${value.id ? ` id="${value.id}"` : ""}>`;
    if (value instanceof Node || value instanceof Window || value instanceof Error || value instanceof RegExp)
      return String(value);
    ancestors.length = ancestors.indexOf(this) + 1;
    if (ancestors.includes(value)) return "[circular]";
    const isList = !Array.isArray(value) && Symbol.iterator in value;
    const shown = isList ? [...(value as Iterable<unknown>)] : value;
    ancestors.push(value, shown);
    return shown;
  }
  const text = JSON.stringify(await (isCall ? (this as () => unknown)() : this), replace);
  if (text !== undefined && text.length > maxLength)
    throw new RangeError(`the result is over ${maxLength >> 20} MB; return less`);
  return text;
}

class ScriptError extends Fault {
  readonly isSyntax: boolean;

  constructor({ exception, text }: Protocol.Runtime.ExceptionDetails) {
    const description = String(exception?.description ?? exception?.value ?? text);
    super("bad_input", `The script threw ${description.split("\n").slice(0, 3).join("\n").slice(0, 600)}`);
    // An error from parsing has no stack; one thrown by JSON.parse at run time has.
    this.isSyntax = exception?.className === "SyntaxError" && !description.includes("\n    at ");
  }
}

/** Returns the value as JSON, or as JavaScript spells it if JSON cannot, such as undefined or NaN. */
async function run(step: Step, { session, contextId }: ScriptContext, script: string): Promise<string> {
  // Without a time limit, an endless loop would freeze the tab for good.
  const timeout = step.timeoutMs;
  const request = {
    expression: script,
    contextId,
    replMode: true,
    awaitPromise: true,
    objectGroup: OBJECT_GROUP,
    timeout,
  };
  const { result, exceptionDetails } = await abortable(send(session, "Runtime.evaluate", request), step.signal);
  if (exceptionDetails) {
    const error = new ScriptError(exceptionDetails);
    if (error.isSyntax && /Illegal return/.test(error.message))
      return run(step, { session, contextId }, `(async () => {${script}\n})()`);
    throw error;
  }
  if (!result.objectId) return result.unserializableValue ?? JSON.stringify(result.value) ?? "undefined";

  const isCall = result.type === "function" && /^\s*(async\s*)?\(\s*\)\s*=>/.test(script);
  const converting = send(session, "Runtime.callFunctionOn", {
    objectId: result.objectId,
    functionDeclaration: String(toJsonText),
    arguments: [{ value: isCall }, { value: MAX_JSON_LENGTH }],
    awaitPromise: true,
  });
  const converted = await abortable(converting, step.signal);
  send(session, "Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP }).catch(() => undefined);
  if (converted.exceptionDetails) throw new ScriptError(converted.exceptionDetails);
  return converted.result.value ?? "undefined";
}

async function enter(step: Step): Promise<{ frame: Frame; context: ScriptContext }> {
  const frame = await step.frame();
  // Sent through the step, which attaches again if another extension's frame has detached the debugger.
  await step.send("Runtime.releaseObjectGroup", { objectGroup: OBJECT_GROUP });
  const context = await contextOf(step, frame);
  if (!context) throw new DocumentGone("its scripts have not started");
  return { frame, context };
}

export async function evaluate(step: Step, { script }: EvalStep): Promise<ActedJson> {
  const { frame, context } = await withRetries(step, "", async () => {
    const entered = await enter(step);
    // This call fails if the admitted document has been replaced.
    await entered.frame.page.title();
    return entered;
  });
  step.delivered = true;
  try {
    const json = await within(step.timeoutMs, run(step, context, script));
    if (json !== undefined) return { scriptJson: json, subject: frame.url };
  } catch (error) {
    if (error instanceof Fault) throw error;
    if (CONTEXT_GONE.test(String(error))) {
      throw new Fault(
        "outcome_unknown",
        "The page navigated before the script gave its value. Check the page before you run it again.",
      );
    }
    if (!/terminated/i.test(String(error))) throw error;
  }
  throw new Fault(
    "timeout",
    `The script gave no value within ${step.timeoutMs} ms. Make it finish, or raise --timeout.`,
  );
}

export async function waitForScript(step: Step, { script }: EvalStep): Promise<ActedJson> {
  let last = "no value";
  const isTruthy = async (): Promise<boolean> => {
    try {
      last = await run(step, (await enter(step)).context, script);
      return !/^(undefined|null|false|-?0n?|NaN|"")$/.test(last);
    } catch (error) {
      // A script may throw until what it reads exists, so keep polling.
      const isTemporary =
        error instanceof ScriptError
          ? !error.isSyntax
          : error instanceof DocumentGone || CONTEXT_GONE.test(String(error));
      if (!isTemporary) throw error;
      last = Fault.from(error).message.split("\n")[0] ?? "";
      return false;
    }
  };
  if (await within(step.timeoutMs + 500, poll(step, step.timeoutMs, isTruthy))) return {};
  throw new Fault("timeout", `The script was not truthy within ${step.timeoutMs} ms. Its last result: ${last}`);
}
