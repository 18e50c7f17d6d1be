// Copy and paste through a page's own handlers. The events carry our own data, so the user's clipboard is never used.

function send(type: "copy" | "paste", input: Element, clipboardData: DataTransfer): boolean {
  return !input.dispatchEvent(
    new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** Says whether the page took the event. If not, nothing was pasted. */
export function paste(input: Element, text: string, html?: string): boolean {
  const data = new DataTransfer();
  data.setData("text/plain", text);
  if (html) data.setData("text/html", html);
  return send("paste", input, data);
}

/** What the page would copy, or undefined if it leaves copying to the browser. */
export function copy(input: Element): string | undefined {
  const data = new DataTransfer();
  send("copy", input, data);
  return data.types.includes("text/plain") ? data.getData("text/plain").replace(/\r\n?/g, "\n") : undefined;
}

/** Some pages copy whatever is selected. For a moment, this keeps that from the user's clipboard. */
export function shieldClipboard(): void {
  const block = (event: Event): void => {
    if (!event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("copy", block, { capture: true, signal: AbortSignal.timeout(250) });
}
