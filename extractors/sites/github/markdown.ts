import { html } from "../../dom.ts";

const CLUTTER = "a.anchor, clipboard-copy, .zeroclipboard-container, .js-suggested-changes-template";

/** Returns rendered Markdown without the controls that GitHub adds to it. */
export function written(body: Element | undefined): string {
  return html(body, CLUTTER);
}
