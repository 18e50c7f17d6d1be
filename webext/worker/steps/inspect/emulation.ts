// The steps that emulate a screen, media features, a location or being offline.

import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { GeoStep, MediaStep, OfflineStep, ScreenStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import type { Emulated } from "../../session/inspect/emulation.ts";
import { admitChangeToUsersTab } from "../disclosure.ts";
import type { Step } from "../step.ts";
import { admitPage } from "./logs.ts";

async function emulate<K extends keyof Emulated>(step: Step, kind: K, value: Emulated[K]): Promise<ActedJson> {
  await admitChangeToUsersTab(step);
  const page = await admitPage(step);
  await step.answered(step.tab.inspectors.emulation.set(kind, value));
  // The page's own listeners hear of the change with its next frame.
  if (page && !step.tab.loading.navigation.isLoading)
    await (await step.readableFrame(0))?.page.nextFrame().catch(() => undefined);
  return {};
}

export const setScreen = (step: Step, input: ScreenStep): Promise<ActedJson> =>
  step.tab.lens.run(() => emulate(step, "screen", input), step.signal);
export const setMedia = (step: Step, input: MediaStep): Promise<ActedJson> => emulate(step, "media", input);
export const setGeo = (step: Step, input: GeoStep): Promise<ActedJson> => emulate(step, "geo", input);
export const setOffline = (step: Step, input: OfflineStep): Promise<ActedJson> => emulate(step, "offline", input);
