// The picking overlay: a clear frame over the whole page, which takes the user's clicks and their note.
import {
  type FromOverlay,
  MAX_MARKS,
  MAX_REMARK,
  type Outline,
  PICK_PORT,
  type ToOverlay,
} from "../state/pick-messages.ts";
import { button, byId, draw, h } from "./parts/dom.ts";

type Drawing = Extract<ToOverlay, { kind: "draw" }>;

const CORNERS = ["bottom right", "bottom left", "top left", "top right"];
const LABEL_HEIGHT = 24;
const SCROLL_KEYS: Record<string, number> = { PageDown: 0.9, PageUp: -0.9 };

const port = chrome.runtime.connect({ name: PICK_PORT + location.hash.slice(1) });
const [glass, panel, send] = [byId("glass"), byId("panel"), byId("send")];
const remark = byId<HTMLTextAreaElement>("remark");
const recipient = byId<HTMLSelectElement>("recipient");
/** The key that ends the pick when it comes up. Ending any sooner would leave its keyup to the page. */
let ending = "";

async function tell(message: FromOverlay): Promise<void> {
  port.postMessage(message);
}

function submit(): Promise<void> {
  return tell({ kind: "send", text: remark.value, session: recipient.value });
}

function outline({ box, label }: Outline, style: string, text = label): HTMLElement | false {
  if (!box) return false;
  const element = h(`div.outline.${style}`, h("span.clip", text));
  element.classList.toggle("inside", box.y < LABEL_HEIGHT);
  element.classList.toggle("leftwards", box.x > innerWidth * 0.7);
  Object.assign(element.style, {
    left: `${box.x}px`,
    top: `${box.y}px`,
    width: `${box.width}px`,
    height: `${box.height}px`,
  });
  return element;
}

function markRow({ key, label }: { key: string; label: string }, index: number): HTMLElement {
  return h(
    "li.row",
    h("span.number", String(index + 1)),
    h("span.grow.clip", label),
    button("Parent", "link", () => tell({ kind: "widen", key }), `Parent of ${index + 1}`),
    button("Remove", "link", () => tell({ kind: "drop", key }), `Remove ${index + 1}`),
  );
}

function show({ hovered, marks }: Pick<Drawing, "hovered" | "marks">): void {
  draw(byId("outlines"), [hovered, marks], () => [
    ...marks.map((mark, index) => outline(mark, "marked", String(index + 1))),
    hovered !== null && outline(hovered, "hovered"),
  ]);
  const rows = marks.map(({ key, label, box }) => ({ key, label: box ? label : `${label} (no longer shown)` }));
  draw(byId("marks"), rows, () => rows.map(markRow));
  const more = marks.length < MAX_MARKS ? "Click more, or send" : `${MAX_MARKS} elements is the limit`;
  draw(byId("hint"), marks.length === 0 ? "Click what you mean" : more, (hint) => [hint]);
  send.ariaDisabled = marks.length === 0 ? "true" : null;
}

port.onMessage.addListener((message: ToOverlay) => {
  if (message.kind === "draw") return show(message);
  byId("reason").textContent = message.reason;
  byId("terms").textContent = message.shares ? "Sending shares this tab." : "";
  recipient.replaceChildren(...message.recipients.map(({ name, session }) => new Option(name, session)));
  recipient.disabled = message.recipients.length === 1;
  Object.assign(remark, { value: message.remark, maxLength: MAX_REMARK });
  show({ hovered: null, marks: [] });
  panel.hidden = false;
  remark.focus();
});
port.onDisconnect.addListener(() => {
  // A copy that a page embeds gets no worker, and Chrome logs an error that nobody reads.
  if (!chrome.runtime.lastError) parent.postMessage("", "*");
});

glass.addEventListener("pointermove", ({ x, y }) => tell({ kind: "move", x, y }));
glass.addEventListener("pointerleave", () => tell({ kind: "leave" }));
glass.addEventListener("contextmenu", (event) => event.preventDefault());
glass.addEventListener("click", ({ x, y, detail }) => {
  remark.focus();
  // The second click of a double click would take the element out again.
  if (detail < 2) void tell({ kind: "toggle", x, y });
});
glass.addEventListener(
  "wheel",
  (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    void tell({ kind: "wheel", x: event.x, y: event.y, across: event.deltaX, down: event.deltaY });
  },
  { passive: false },
);

addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const pages = SCROLL_KEYS[event.key];
  const sends = event.key === "Enter" && !event.shiftKey && event.target === remark;
  const pressesEnd = event.key === "Enter" && (event.target === send || event.target === byId("cancel"));
  if (pages) void tell({ kind: "wheel", x: innerWidth / 2, y: innerHeight / 2, across: 0, down: pages * innerHeight });
  else if (event.key === "Escape" || sends || pressesEnd) ending = event.key;
  else if (event.key === "Tab") moveFocus(event.shiftKey ? -1 : 1);
  else return;
  event.preventDefault();
});
addEventListener("keyup", ({ key, target }) => {
  if (key !== ending) return;
  ending = "";
  void (key === "Escape" || target === byId("cancel") ? tell({ kind: "cancel" }) : submit());
});

/** Tab goes round the panel, since past its end the focus would go into the page. */
function moveFocus(by: number): void {
  const controls = [...panel.querySelectorAll<HTMLElement>("button,textarea,select:enabled")];
  controls.at((controls.indexOf(document.activeElement as HTMLElement) + by) % controls.length)?.focus();
}

remark.addEventListener("input", () => tell({ kind: "remark", text: remark.value }));
send.addEventListener("click", submit);
byId("cancel").addEventListener("click", () => tell({ kind: "cancel" }));
panel.dataset.corner = CORNERS[0];
byId("move").addEventListener("click", () => {
  panel.dataset.corner = CORNERS[(CORNERS.indexOf(panel.dataset.corner ?? "") + 1) % CORNERS.length];
});
