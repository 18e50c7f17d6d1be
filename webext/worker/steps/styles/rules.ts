// The one reading of which rules style an element: the winner of each property, with its file and line.
import type { Protocol } from "devtools-protocol";
import type { StyleRuleJson } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import type { StyleFacts } from "../../../page/style-facts.ts";
import { maskUrl } from "../../../policy/secret-urls.ts";
import { listen, send } from "../../browser/debugger.ts";
import { cut } from "../../session/inspect/cut.ts";
import type { Realm } from "../../session/inspect/sources/scripts.ts";
import { withHeldObject } from "../held-object.ts";
import { mapProblems, realmOf } from "../inspect/sources.ts";
import type { Frame, Step } from "../step.ts";
import { type Block, type Declared, declarationsOf, levelsOf, winnerOf } from "./cascade.ts";
import { physical } from "./logical.ts";
import { type Placer, placerFor, type Written } from "./sheet.ts";

type Headers = Map<string, Protocol.CSS.CSSStyleSheetHeader>;

export interface Styling {
  /** Each declaration that wins something, once. */
  rules: StyleRuleJson[];
  notes: string[];
}

const MAX_RULES = 100;
const MAX_TEXT = 300;

/**
 * The declarations that win `properties` on the element that the frame's page script holds, and then those that win
 * whatever else the page's own rules set on it. Calls must not overlap in one tab.
 */
export async function rulesOfHeld(step: Step, frame: Frame, properties: string[]): Promise<Styling> {
  const realm = await realmOf(step, frame);
  const { process } = realm;
  const headers: Headers = new Map();
  const stop = listen(step.tab.chromeId, "CSS.styleSheetAdded", ({ header }, { sessionId }) => {
    if (sessionId === process.sessionId) headers.set(header.styleSheetId, header);
  });
  const read = async (objectId: string): Promise<Styling> => {
    await send(process, "DOM.getDocument", { depth: 0 });
    await send(process, "CSS.enable");
    const { nodeId } = await send(process, "DOM.requestNode", { objectId });
    const levels = levelsOf(await send(process, "CSS.getMatchedStylesForNode", { nodeId }));
    const facts = await frame.page.styleFactsOfHeld([...new Set([...properties, ...namesIn(levels.flat())])]);
    return describe(step, frame, realm, headers, facts, winners(levels, properties, facts));
  };
  try {
    return await withHeldObject(step, frame, realm, read);
  } finally {
    stop();
    send(process, "CSS.disable").catch(() => undefined);
    send(process, "DOM.disable").catch(() => undefined);
  }
}

/** Custom properties are left out, as a theme has hundreds. */
function namesIn(blocks: Block[]): string[] {
  return blocks.flatMap(declarationsOf).flatMap(({ name }) => (name.startsWith("--") ? [] : name));
}

interface Win {
  by: Declared | "animation" | "transition";
  /** The names asked for of which it wins all or a part. */
  properties: Set<string>;
  longhands: Set<string>;
}

function winners(levels: Block[][], asked: string[], { longhands, flow, moving }: StyleFacts): Win[] {
  const table = new Map(Object.entries(longhands).map(([name, all]) => [name, all.map((one) => physical(one, flow))]));
  const sets = (name: string): string[] => table.get(name) ?? [];
  const wins = new Map<unknown, Win>();
  const settle = (longhand: string, property?: string): void => {
    const declared = winnerOf(levels, longhand, sets);
    const isFirm = declared?.property.important && declared.block.depth === 0;
    const isAnimated = moving.animation.includes(longhand) && !isFirm;
    const by = moving.transition.includes(longhand) ? "transition" : isAnimated ? "animation" : declared;
    if (!by) return;
    const key = typeof by === "string" ? by : by.property;
    const win = wins.get(key) ?? { by, properties: new Set(), longhands: new Set() };
    wins.set(key, win);
    win.longhands.add(longhand);
    if (property) win.properties.add(property);
  };
  for (const property of asked) for (const longhand of sets(property)) settle(longhand, property);
  const own = levels[0]?.filter(({ kind }) => kind !== "browser") ?? [];
  for (const longhand of new Set(namesIn(own).flatMap(sets))) settle(longhand);
  return [...wins.values()];
}

/** The selector within those that it is nested in, and the at-rules around it. */
function contextOf({ selectorList, nestingSelectors = [], ...rule }: Protocol.CSS.CSSRule): StyleRuleJson {
  const around = (name: string, all: { text: string }[] = []): string[] =>
    all.map(({ text }) => cut(`@${name} ${text}`.trim(), MAX_TEXT));
  return {
    selector: cut([...nestingSelectors.toReversed(), selectorList.text].join(" { "), MAX_TEXT),
    within: [
      ...around("layer", rule.layers),
      ...around("media", rule.media),
      ...around("supports", rule.supports),
      ...around("container", rule.containerQueries),
      ...around("scope", rule.scopes),
    ],
  };
}

async function describe(
  step: Step,
  frame: Frame,
  realm: Realm,
  headers: Headers,
  { ancestors }: StyleFacts,
  wins: Win[],
): Promise<Styling> {
  const placers = new Map<string, Promise<Placer>>();
  const placeOf = async ({ block, property }: Declared): Promise<Written> => {
    const header = headers.get(block.rule?.styleSheetId ?? "");
    if (!header || !block.rule) return {};
    const placer = placers.get(header.styleSheetId) ?? placerFor(step, frame, realm, header);
    placers.set(header.styleSheetId, placer);
    return (await placer)(property, block.rule);
  };
  const shown = wins.slice(0, MAX_RULES);
  const places = await Promise.all(shown.map(({ by }) => (typeof by === "string" ? undefined : placeOf(by))));
  const rules = shown.map(({ by, properties, longhands }, index): StyleRuleJson => {
    const won = { properties: [...properties], longhands: [...longhands] };
    if (typeof by === "string") return { ...won, kind: by };
    const { block, property } = by;
    const { file, line, asServed } = places[index] ?? {};
    const value = cut(property.value.replace(/\s*!\s*important\s*$/i, "").replace(/\s+/g, " "), MAX_TEXT);
    return {
      ...won,
      ...(block.rule && contextOf(block.rule)),
      kind: block.kind,
      declaration: `${property.name}: ${value}${property.important ? " !important" : ""}`,
      inheritedFrom: block.depth > 0 ? (ancestors[block.depth - 1] ?? "an ancestor") : "",
      file: file && cut(maskUrl(file), MAX_TEXT),
      line,
      asServed,
    };
  });
  const notes = mapProblems(places);
  if (wins.length > shown.length) notes.push(`Declarations that are left out: ${wins.length - shown.length}.`);
  return { rules, notes };
}
