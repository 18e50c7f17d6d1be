// The `source` step: the component, file and line that a development build gives for an element.
import type { ActedJson, TargetStep } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { SourcePlaceJson } from "../../../../bridge/wire/gen/tabwire/v1/pick_pb.ts";
import { oneLine } from "../../../policy/wording.ts";
import { send } from "../../browser/debugger.ts";
import type { Realm } from "../../session/inspect/sources/scripts.ts";
import { withHeldObject } from "../held-object.ts";
import { realmOf } from "../inspect/sources.ts";
import type { Step } from "../step.ts";
import { onTarget } from "../target.ts";
import { type Claim, type Claims, readClaims } from "./claims.ts";
import { IN_LIBRARY, type Maps, reactPlace, type Writer } from "./react.ts";

const MAX_PLACES = 4;
const MAX_PATH = 300;

async function writerOf({ process }: Realm, objectId: string, code: string): Promise<Writer | undefined> {
  const { internalProperties = [] } = await send(process, "Runtime.getProperties", { objectId, ownProperties: true });
  const place = internalProperties.find(({ name }) => name === "[[FunctionLocation]]")?.value?.value;
  if (!place) return undefined;
  return {
    code,
    at: { url: "", scriptId: place.scriptId, line: place.lineNumber + 1, column: place.columnNumber + 1 },
  };
}

async function vuePlace({ written, vue }: Claim, writer: Writer | undefined, maps: Maps): Promise<SourcePlaceJson> {
  if (!written) return { unknown: "its component is a library's, or is not a .vue file" };
  if (written.file.includes("/node_modules/")) return { unknown: IN_LIBRARY };
  const source = writer && (await maps.mapOf(writer.at))?.originalNamed(written.file);
  if (!source) return { file: written.file, unknown: "no source map has the file's text" };
  return { file: source.file, vue: { fileText: source.text, nodes: vue } };
}

async function sveltePlace({ written }: Claim): Promise<SourcePlaceJson> {
  return written?.line ? written : { ...written, unknown: "Svelte keeps true lines only from version 5" };
}

async function read(step: Step, realm: Realm, objectId: string, objectGroup: string): Promise<ActedJson> {
  const { process } = realm;
  const call = { objectId, functionDeclaration: String(readClaims), objectGroup, silent: true };
  const { result, exceptionDetails } = await send(process, "Runtime.callFunctionOn", call);
  if (exceptionDetails || !result.objectId) throw new Error("The framework's records are not in a form that is known.");
  const items = await send(process, "Runtime.getProperties", { objectId: result.objectId, ownProperties: true });
  const itemAt = (index: number) => items.result.find(({ name }) => name === String(index))?.value;
  const { framework, ancestor, claims }: Claims = JSON.parse(itemAt(0)?.value);

  const { sourceMaps } = step.tab.inspectors;
  const permits = (url: string): Promise<boolean> => step.permits(url);
  const maps: Maps = {
    originalOf: (at) => sourceMaps.inScript(realm, at, permits),
    mapOf: (at) => sourceMaps.mapOfScript(realm, at, permits),
  };
  const places: SourcePlaceJson[] = [];
  for (const [index, claim] of claims.entries()) {
    if (places.length === MAX_PLACES) break;
    const { type, objectId: id, description = "" } = itemAt(index + 1) ?? {};
    const writer = type === "function" && id ? await writerOf(realm, id, description) : undefined;
    const place = await (claim.react ? reactPlace : claim.vue ? vuePlace : sveltePlace)(claim, writer, maps);
    // The element's own tag is always told of. Further out, only the app's components are of use.
    if (index > 0 && !(place.file && claim.component)) continue;
    const [tag, component] = [oneLine(claim.tag), oneLine(claim.component)];
    places.push({ ...place, tag, component, file: oneLine(place.file ?? "", MAX_PATH) });
  }
  return { source: { framework, ancestor, places } };
}

export function sourceOf(step: Step, { target }: TargetStep): Promise<ActedJson> {
  return onTarget(step, target, async (frame, local) => {
    await frame.page.get(local, "box", "");
    const realm = await realmOf(step, frame);
    return withHeldObject(step, frame, realm, (objectId, objectGroup) => read(step, realm, objectId, objectGroup));
  });
}
