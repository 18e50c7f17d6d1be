// Where a React element is written.
import type { SourcePlaceJson } from "../../../../bridge/wire/gen/tabwire/v1/pick_pb.ts";
import type { SourceMap } from "../../session/inspect/sources/map.ts";
import type { CodePosition, Mapped } from "../../session/inspect/sources/source-maps.ts";
import { framesIn } from "../../session/inspect/sources/stack.ts";
import type { Claim } from "./claims.ts";
import { callWrittenAt, isNamed, jsxCallsIn, mayHaveMade } from "./jsx-calls.ts";

/** The function that wrote a tag, as the page runs it now. */
export interface Writer {
  code: string;
  /** Of its parameters, which is where V8 says that a function is. */
  at: CodePosition;
}

export interface Maps {
  originalOf(at: CodePosition): Promise<Mapped>;
  mapOf(at: CodePosition): Promise<SourceMap | undefined>;
}

export const IN_LIBRARY = "a library makes it";
const MAX_FRAMES = 5;

function positionIn({ code, at }: Writer, offset: number): CodePosition {
  const start = /^[^(=]*\(/.test(code) ? code.indexOf("(") : 0;
  const lines = code.slice(start, offset).split("\n");
  const { length } = lines.at(-1) ?? "";
  return { ...at, line: at.line + lines.length - 1, column: length + (lines.length === 1 ? at.column : 1) };
}

function placeOf({ original, problem }: Mapped): SourcePlaceJson {
  if (original) return original.isLibrary ? { unknown: IN_LIBRARY } : { file: original.file, line: original.line };
  return { unknown: problem ? `its source map was not used, as ${problem}` : "its script has no source map" };
}

/** The first frame of the app's own between React's making of the element and its call of the component. */
async function callerIn(stack: string, maps: Maps): Promise<{ at: CodePosition; mapped: Mapped } | undefined> {
  const [rendering = ""] = stack.split(/^.*react.stack.bottom.frame/m);
  for (const at of framesIn(rendering).slice(1, MAX_FRAMES)) {
    const mapped = at.url.includes("/node_modules/") ? undefined : await maps.originalOf(at);
    if (mapped && !mapped.original?.isLibrary) return { at, mapped };
  }
  return undefined;
}

/** React 19 keeps a stack, which goes out of date when the file is edited or another branch makes the same tag. */
async function byStack(claim: Claim, writer: Writer | undefined, maps: Maps): Promise<SourcePlaceJson> {
  const { stack = "", isCurrent } = claim.react ?? {};
  // Past its limit of stacks, React gives each element the same false one.
  const isReal = !stack.includes("UnknownOwner");
  const caller = isReal ? await callerIn(stack, maps) : undefined;
  if (isReal && !caller) return { unknown: IN_LIBRARY };
  if (caller && (!writer || (isCurrent && caller.mapped.original))) return placeOf(caller.mapped);
  if (!writer) return { unknown: "React kept no stack for it" };

  const named = jsxCallsIn(writer.code).filter((call) => isNamed(call, claim));
  const isUnedited = caller && (await maps.mapOf(caller.at)) === (await maps.mapOf(writer.at));
  const isOutside = ({ line }: CodePosition): boolean =>
    line < writer.at.line || line > positionIn(writer, writer.code.length).line;
  if (isUnedited && (named.length === 0 || isOutside(caller.at))) return placeOf(caller.mapped);
  const fitting = named.filter((call) => mayHaveMade(call, claim));
  const places = await Promise.all(
    (fitting.length > 0 ? fitting : named).map(async ({ at }) =>
      placeOf(await maps.originalOf(positionIn(writer, at))),
    ),
  );
  const lines = [...new Set(places.map(({ line }) => line))];
  const [first] = places;
  if (first && (!first.line || (lines.length === 1 && fitting.length > 0))) return first;
  const file = first?.file ?? caller?.mapped.original?.file;
  if (fitting.length === 0) return { file, unknown: "React's record of it is out of date; reload the page" };
  return { file, unknown: `the tags on lines ${lines.join(", ")} all fit it` };
}

/** React 18 keeps the line that the compiler saw, to which a plugin may have added its own. So that is checked. */
async function byCompiler(claim: Claim, writer: Writer | undefined, maps: Maps): Promise<SourcePlaceJson> {
  const { file = "", line = 0, column = 0 } = claim.written ?? {};
  const map = writer && (await maps.mapOf(writer.at));
  const source = map?.originalNamed(file);
  if (!writer || !source) return { file, unknown: "there is no source map to check React's line against" };
  const lines = source.text.split("\n");
  const call = callWrittenAt(jsxCallsIn(writer.code), line, column);
  const mapped = call && (await maps.originalOf(positionIn(writer, call.at))).original;
  if (mapped && lines[mapped.line - 1]?.includes("<")) return { file: mapped.file, line: mapped.line };
  if (lines[line - 1]?.startsWith(`<${claim.tag}`, column - 1)) return { file: source.file, line };
  return { file: source.file, unknown: "React's line for it does not match the file" };
}

export async function reactPlace(claim: Claim, writer: Writer | undefined, maps: Maps): Promise<SourcePlaceJson> {
  if (claim.written) return byCompiler(claim, writer, maps);
  if (claim.react?.stack) return byStack(claim, writer, maps);
  return { unknown: "a library makes it, or its JSX was not compiled for development" };
}
