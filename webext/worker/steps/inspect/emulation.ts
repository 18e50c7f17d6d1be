// What a tab pretends about its screen, its network and its place. A detach drops it all, so each attach puts it back.
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import type { GeoStep, MediaStep, OfflineStep, ScreenStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { send } from "../../browser/debugger.ts";
import { inEachProcess, onEachProcess, type Process, perTab } from "../../session/events.ts";
import type { DrivenTab } from "../../session/tab.ts";
import { admitChangeToUsersTab } from "../disclosure.ts";
import type { Step } from "../step.ts";
import { admitPage } from "./logs.ts";

interface Pretence {
  screen?: ScreenStep;
  media?: MediaStep;
  offline?: OfflineStep;
  geo?: GeoStep;
}

const pretenceOf = perTab((): Pretence => ({}));

/** Zero unless a scale was set. */
export function emulatedScale(tab: DrivenTab): number {
  return pretenceOf(tab).screen?.scale ?? 0;
}

/** Runs in the page, as text. The debugger's own override needs a permission, which only the user's click could grant. */
function standAt(latitude: number, longitude: number): void {
  const coords = {
    latitude,
    longitude,
    accuracy: 10,
    altitude: null,
    altitudeAccuracy: null,
    heading: null,
    speed: null,
  };
  const tell = (listener: PositionCallback): void => {
    setTimeout(listener, 0, { coords, timestamp: Date.now() });
  };
  const key = Symbol.for("watchers");
  const watchers: (PositionCallback | undefined)[] = Reflect.get(navigator.geolocation, key) ?? [];
  Object.assign(navigator.geolocation, {
    [key]: watchers,
    getCurrentPosition: tell,
    watchPosition: (listener: PositionCallback): number => {
      tell(listener);
      return watchers.push(listener);
    },
    clearWatch: (id: number): void => {
      watchers[id - 1] = undefined;
    },
  });
  for (const watcher of watchers) if (watcher) tell(watcher);
  navigator.permissions.query = async (descriptor): Promise<PermissionStatus> => {
    const status = await Permissions.prototype.query.call(navigator.permissions, descriptor);
    return descriptor.name === "geolocation" ? Object.defineProperty(status, "state", { value: "granted" }) : status;
  };
}

const appliers: { [K in keyof Pretence]-?: (process: Process, value: NonNullable<Pretence[K]>) => Promise<unknown> } = {
  async screen(process, { width, height, scale, mobile, userAgent }) {
    const version = /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1] ?? "";
    await send(process, "Emulation.setUserAgentOverride", { userAgent: userAgent.replace("%s", version) });
    await send(process, "Emulation.setTouchEmulationEnabled", { enabled: mobile, maxTouchPoints: 5 });
    if (process.sessionId) return;
    if (width === 0) return send(process, "Emulation.clearDeviceMetricsOverride");
    return send(process, "Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: scale, mobile });
  },
  media: (process, { features }) =>
    send(process, "Emulation.setEmulatedMedia", {
      features: Object.entries(features).map(([name, value]) => ({ name, value })),
    }),
  offline: (process, { offline }) =>
    send(process, "Network.emulateNetworkConditions", {
      offline,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput: -1,
    }),
  geo: (process, { latitude, longitude }) =>
    send(process, "Page.addScriptToEvaluateOnNewDocument", {
      source: `(${standAt})(${latitude}, ${longitude})`,
      runImmediately: true,
    }),
};

function apply(kind: keyof Pretence, tab: DrivenTab, process: Process): Promise<unknown> {
  return appliers[kind](process, pretenceOf(tab)[kind] as never);
}

onEachProcess(async (tab, process) => {
  for (const kind of Object.keys(pretenceOf(tab))) await apply(kind as keyof Pretence, tab, process);
});

async function pretend<K extends keyof Pretence>(step: Step, kind: K, value: Pretence[K]): Promise<ActedJson> {
  await admitChangeToUsersTab(step);
  const page = await admitPage(step);
  pretenceOf(step.tab)[kind] = value;
  await step.answered(inEachProcess(step.tab, (tab, process) => apply(kind, tab, process)));
  // The page's own listeners hear of the change with its next frame.
  if (page && !step.tab.loading.navigation.isLoading)
    await (await step.readableFrame(0))?.page.nextFrame().catch(() => undefined);
  return {};
}

export const setScreen = (step: Step, input: ScreenStep): Promise<ActedJson> => pretend(step, "screen", input);
export const setMedia = (step: Step, input: MediaStep): Promise<ActedJson> => pretend(step, "media", input);
export const setGeo = (step: Step, input: GeoStep): Promise<ActedJson> => pretend(step, "geo", input);

export async function setOffline(step: Step, input: OfflineStep): Promise<ActedJson> {
  await pretend(step, "offline", input);
  // Were the debugger to leave, the page would be online again, and send what it has queued.
  step.tab.keepAwake[input.offline ? "add" : "delete"]("offline");
  return {};
}
