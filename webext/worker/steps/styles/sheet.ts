// Says in which file, and on which line, each place in one style sheet was written.
import type { Protocol } from "devtools-protocol";
import { send } from "../../browser/debugger.ts";
import { fetchText, hashOf } from "../../session/inspect/sources/load.ts";
import { fileAt, inlineText, type Position, SourceMap } from "../../session/inspect/sources/map.ts";
import type { Realm } from "../../session/inspect/sources/scripts.ts";
import type { Frame, Step } from "../step.ts";
import { lineInComponent } from "./component-style.ts";

type Header = Protocol.CSS.CSSStyleSheetHeader;
type Range = Protocol.CSS.SourceRange;

export interface Written {
  file?: string;
  line?: number;
  /** The line counts in what a development server made of the file, for which there is no map. */
  asServed?: boolean;
  problem?: string;
}

export type Placer = (property: Protocol.CSS.CSSProperty, rule: Protocol.CSS.CSSRule) => Promise<Written>;
type RangePlacer = (range: Range | undefined) => Written;

const startOf = ({ startLine, startColumn }: Range): Position => ({ line: startLine + 1, column: startColumn + 1 });

export async function placerFor(step: Step, frame: Frame, realm: Realm, header: Header): Promise<Placer> {
  const { styleSheetId, sourceURL, sourceMapURL: mapUrl, isInline, isMutable, hasSourceURL } = header;
  const isFile = !isInline && !hasSourceURL && !header.isConstructed && /^https?:/.test(sourceURL);
  const injected = isFile ? undefined : await injectedFile(realm, header);
  const text =
    mapUrl || injected ? (await send(realm.process, "CSS.getStyleSheetText", { styleSheetId })).text : undefined;
  const served = injected ? await injectedPlacer(step, realm, injected, text ?? "") : undefined;
  const generated: RangePlacer = (range) => {
    if (served) return served(range);
    if (!sourceURL || header.isConstructed) return {};
    // Once a script has changed a sheet's rules, Chrome's text of it is no longer the file's.
    const firstLine = isInline && !hasSourceURL ? header.startLine : 0;
    return { file: sourceURL, line: range && !isMutable ? firstLine + range.startLine + 1 : undefined };
  };
  if (!mapUrl || text === undefined || isMutable) return async ({ range }) => generated(range);

  const version = await hashOf(text);
  const home = isFile ? sourceURL : frame.url;
  const sheet = { mapUrl, home, version, hash: isFile ? version : undefined };
  return async ({ name, range }, { selectorList }) => {
    if (!range) return generated(range);
    const at = { name, at: startOf(range), ruleAt: startOf(selectorList.selectors[0]?.range ?? range) };
    const { original, problem } = await step.tab.inspectors.sourceMaps.inSheet(sheet, at, (url) => step.permits(url));
    if (!original) return { ...generated(range), problem };
    const isInjectedFile = injected?.path.endsWith(`/${original.file.replace(/^\//, "")}`);
    return { file: (isInjectedFile && generated(undefined).file) || original.file, line: original.line };
  };
}

interface Injected {
  /** On the developer's disk. It is only ever compared and shown. */
  path: string;
  /** Which <style> of a component's file it is. */
  blockIndex?: number;
}

/** Vite turns a style sheet into a module that adds a <style>, and notes the file on that element. */
async function injectedFile({ process }: Realm, { ownerNode }: Header): Promise<Injected | undefined> {
  if (!ownerNode) return undefined;
  const { attributes = [] } = (await send(process, "DOM.describeNode", { backendNodeId: ownerNode })).node;
  const id = attributes.find((_, at) => at % 2 === 1 && attributes[at - 1] === "data-vite-dev-id");
  if (!id) return undefined;
  const [path = "", query] = id.split("?");
  const parameters = new URLSearchParams(query);
  return { path, blockIndex: parameters.get("type") === "style" ? Number(parameters.get("index")) : undefined };
}

async function injectedPlacer(step: Step, realm: Realm, injected: Injected, served: string): Promise<RangePlacer> {
  const { path, blockIndex } = injected;
  const scripts = await step.tab.inspectors.sourceMaps.scriptsOf(realm).catch(() => []);
  // The module that the page loaded for the file tells its name within the project.
  const [module] = scripts
    .flatMap(({ embedderName = "" }) => (/^https?:/.test(embedderName) ? (URL.parse(embedderName) ?? []) : []))
    .filter((url) => `/${path}`.endsWith(`/${fileAt(url)}`) && !url.searchParams.has("type"))
    .sort((a, b) => b.pathname.length - a.pathname.length);
  const file = module ? fileAt(module) : path;
  if (blockIndex === undefined) {
    const isPlain = path.endsWith(".css");
    return (range) => (range && isPlain ? { file, line: range.startLine + 1, asServed: true } : { file });
  }
  const component = module && (await componentText(step, module).catch(() => undefined));
  return (range) => ({
    file,
    line: component && range ? lineInComponent(component, blockIndex, served, range) : undefined,
  });
}

/** The map of a component's script holds its whole file. It is fetched anew, as an edit of styles reloads no script. */
async function componentText(step: Step, module: URL): Promise<string | undefined> {
  const code = await fetchText(module, (url) => step.permits(url));
  const mapUrl = /\/\/# sourceMappingURL=(data:\S+)\s*$/.exec(code)?.[1];
  return mapUrl && new SourceMap(inlineText(mapUrl), module.href).textOf(`/${fileAt(module).replace(/^\//, "")}`);
}
