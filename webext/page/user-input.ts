// Tells the worker of real input to a frame. It says what kind and when, and never which key or text.

/** "typed": text was entered. "pressed": a click or key that may yet do something. "changed": a control took a new value. */
export type InputKind = "typed" | "pressed" | "changed";

export interface InputReport {
  input: InputKind;
  at: number;
}

/**
 * Runs in our isolated world, as text, so it uses nothing from outside itself.
 * With lookBack, text that is in a field already counts as typed just now.
 */
export function reportInput(lookBack: boolean): void {
  const scope = globalThis as { tabwireInputWatch?: unknown };
  if (scope.tabwireInputWatch instanceof AbortController) scope.tabwireInputWatch.abort();
  const replaced = new AbortController();
  scope.tabwireInputWatch = replaced;

  const report = (input: InputKind, at: number): void => {
    // A reload of the extension leaves this script running, with nobody to tell.
    if (chrome.runtime?.id) chrome.runtime.sendMessage({ input, at } satisfies InputReport).catch(() => undefined);
  };
  const kindOf = (event: Event): InputKind | undefined => {
    if (event.type === "pointerdown") return "pressed";
    // A script's execCommand makes a trusted input event too, but no beforeinput.
    if (event.type === "input") return event instanceof InputEvent ? undefined : "changed";
    if (!(event instanceof KeyboardEvent)) return "typed";
    // Terminals and canvas editors take keys with no beforeinput.
    if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) return "typed";
    return /^(Control|Shift|Alt|Meta)$/.test(event.key) ? undefined : "pressed";
  };
  const hear = (event: Event): void => {
    const kind = event.isTrusted ? kindOf(event) : undefined;
    if (kind) report(kind, Date.now() - (performance.now() - event.timeStamp));
  };
  const listen = (): void => {
    for (const type of ["keydown", "beforeinput", "paste", "drop", "pointerdown", "input"])
      addEventListener(type, hear, { capture: true, passive: true, signal: replaced.signal });
  };
  listen();
  // document.open, with which rich-text editors fill their frames, removes every listener.
  const rewrites = new MutationObserver(listen);
  rewrites.observe(document, { childList: true });
  replaced.signal.addEventListener("abort", () => rewrites.disconnect());

  const holdsText = (element: Element): boolean => {
    const root = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
    if (root && [...root.querySelectorAll("*")].some(holdsText)) return true;
    if (!element.matches(":read-write") || !element.checkVisibility()) return false;
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    return Boolean((isField ? element.value : element.textContent)?.trim());
  };
  if (lookBack && navigator.userActivation.hasBeenActive && [...document.querySelectorAll("*")].some(holdsText))
    report("typed", Date.now());
}
