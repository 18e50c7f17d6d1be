// What a tab emulates: its screen, media features, network and location. A detach drops it all, so each attach restores it.
import type { GeoStep, MediaStep, OfflineStep, ScreenStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { send } from "../../browser/debugger.ts";
import type { Process, TabDebugger } from "../../browser/tab-debugger.ts";

export interface Emulated {
  screen?: ScreenStep;
  media?: MediaStep;
  offline?: OfflineStep;
  geo?: GeoStep;
}

/** Runs in the page, as text. The debugger's own override needs a permission, which only the user's click could grant. */
function fakeGeolocation(latitude: number, longitude: number): void {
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

const appliers: { [K in keyof Emulated]-?: (process: Process, value: NonNullable<Emulated[K]>) => Promise<unknown> } = {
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
      source: `(${fakeGeolocation})(${latitude}, ${longitude})`,
      runImmediately: true,
    }),
};

export class Emulation {
  readonly #tab: TabDebugger;
  readonly #emulated: Emulated = {};

  constructor(tab: TabDebugger) {
    this.#tab = tab;
  }

  /** Zero unless a scale was set. */
  get scale(): number {
    return this.#emulated.screen?.scale ?? 0;
  }

  get screen(): ScreenStep | undefined {
    return this.#emulated.screen;
  }

  /** If the debugger left an offline tab, the page would be online again and send what it has queued. */
  get isOffline(): boolean {
    return this.#emulated.offline?.offline ?? false;
  }

  set<K extends keyof Emulated>(kind: K, value: Emulated[K]): Promise<void> {
    this.#emulated[kind] = value;
    return this.#tab.inEachProcess((process) => this.#apply(kind, process));
  }

  async restore(process: Process): Promise<void> {
    for (const kind of Object.keys(this.#emulated)) await this.#apply(kind as keyof Emulated, process);
  }

  #apply(kind: keyof Emulated, process: Process): Promise<unknown> {
    return appliers[kind](process, this.#emulated[kind] as never);
  }
}
