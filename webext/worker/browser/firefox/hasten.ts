// Firefox gives a hidden tab one timer and one animation frame a second. This runs them on the worker's beat instead.

export const BEAT = "tabwire-beat";

/** Runs as text, in the page's world and in ours. Without beats, each callback runs when Firefox would run it. */
export function hasten(beat: string): void {
  const scope = globalThis as unknown as Record<string | symbol, unknown>;
  const mark = Symbol.for(beat);
  if (scope[mark]) return;
  scope[mark] = true;
  type Callback = (...args: unknown[]) => void;
  const beats: (() => void)[] = [];

  const wrap = (setName: string, clearName: string, kind: "once" | "repeated" | "frame"): void => {
    const set = (scope[setName] as (...args: unknown[]) => number).bind(window);
    const clear = (scope[clearName] as (id: number) => void).bind(window);
    const waiting = new Map<number, { dueAt: number; run: () => void }>();
    scope[setName] = (callback: Callback | string, ms?: number, ...args: unknown[]): number => {
      if (typeof callback !== "function") return set(callback, ms, ...args);
      const delay = Number(ms) || 0;
      const run = (): void => {
        const entry = waiting.get(id);
        if (!entry) return;
        if (kind === "repeated") entry.dueAt = performance.now() + delay;
        else if (waiting.delete(id)) clear(id);
        callback.apply(window, kind === "frame" ? [performance.now()] : args);
      };
      const isDue = (): boolean => (waiting.get(id)?.dueAt ?? 0) <= performance.now() + delay / 2;
      const id = set(() => (kind !== "repeated" || isDue()) && run(), ms);
      waiting.set(id, { dueAt: performance.now() + delay, run });
      return id;
    };
    // Either of clearTimeout and clearInterval ends either kind of timer.
    for (const name of kind === "frame" ? [clearName] : ["clearTimeout", "clearInterval"]) {
      const before = (scope[name] as (id: number) => void).bind(window);
      scope[name] = (id: number): void => {
        waiting.delete(id);
        before(id);
      };
    }
    beats.push(() => {
      const now = performance.now();
      const due = [...waiting.values()].filter(({ dueAt }) => dueAt <= now).sort((a, b) => a.dueAt - b.dueAt);
      for (const { run } of due) {
        try {
          run();
        } catch (error) {
          reportError(error);
        }
      }
    });
  };
  wrap("setTimeout", "clearTimeout", "once");
  wrap("setInterval", "clearInterval", "repeated");
  wrap("requestAnimationFrame", "cancelAnimationFrame", "frame");
  // A frame's first page takes over the window of the blank one before it, but not its document.
  addEventListener(
    beat,
    () => {
      for (const each of beats) each();
    },
    true,
  );
}

/** Runs as text in the page's world. Many pages draw nothing while hidden, so they are visible as long as beats come. */
export function seemVisible(beat: string): void {
  if (Object.hasOwn(document, "hidden")) return;
  const lapseMs = 3000;
  let until = 0;
  for (const [name, shown] of Object.entries({ hidden: false, visibilityState: "visible" })) {
    const get = (): unknown => (performance.now() < until ? shown : Reflect.get(Document.prototype, name, document));
    Object.defineProperty(document, name, { get, configurable: true });
  }
  document.addEventListener(beat, () => {
    const wasHidden = document.hidden;
    until = performance.now() + lapseMs;
    if (wasHidden) document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
}
