// Builds the pages' elements. Strings only ever become text nodes, so no title or name can inject markup.

export type Child = Node | string | false | undefined;

type Tags = HTMLElementTagNameMap;

/** `h("p.muted", …)` is a paragraph of that class. */
export function h<T extends keyof Tags>(tag: T | `${T}.${string}`, ...children: Child[]): Tags[T] {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name as T);
  element.classList.add(...classes);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function showFailure(error: unknown): void {
  byId("failure").textContent = error instanceof Error ? error.message : String(error);
}

/** `name` is for a button whose text alone does not tell it from its neighbours. */
export function button(text: string, style: string, press: () => Promise<unknown>, name?: string): HTMLButtonElement {
  const element = Object.assign(h("button", text), { type: "button", className: style, ariaLabel: name ?? null });
  element.addEventListener("click", () => {
    if (element.ariaDisabled !== "true") press().then(() => showFailure(""), showFailure);
  });
  return element;
}

const drawnFrom = new WeakMap<HTMLElement, string>();
const CONTROLS = "button,input,summary";

function controlAfter(element: Element): HTMLElement | undefined {
  const controls = [...document.querySelectorAll<HTMLElement>(CONTROLS)];
  return controls.find((control) => element.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** Redraws a container when its data has changed, and keeps the keyboard's place in it. */
export function draw<T>(container: HTMLElement, data: T, view: (data: T) => Child[]): void {
  const fingerprint = JSON.stringify([data]);
  if (drawnFrom.get(container) === fingerprint) return;
  drawnFrom.set(container, fingerprint);
  const place = [...container.querySelectorAll(CONTROLS)].indexOf(document.activeElement as Element);
  container.replaceChildren(...view(data).filter((child) => child !== false && child !== undefined));
  if (place < 0) return;
  const controls = container.querySelectorAll<HTMLElement>(CONTROLS);
  const next = controls[Math.min(place, controls.length - 1)] ?? controlAfter(container);
  next?.focus({ preventScroll: true });
}

/** Runs now, and again a while after each run. */
export function every(ms: number, run: () => Promise<void>): void {
  run()
    .catch(showFailure)
    .finally(() => setTimeout(every, ms, ms, run));
}

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  return minutes < 1 ? "just now" : `${minutes} min ago`;
}
