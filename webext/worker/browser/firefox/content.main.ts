// Runs in a page before our other scripts there, and perhaps again later.
import { BEAT, hasten } from "./hasten.ts";
import { browser, setChrome } from "./native.ts";

if (!chrome.dom) {
  const openOrClosedShadowRoot = (element: { openOrClosedShadowRoot: ShadowRoot | null }): ShadowRoot | null =>
    element.openOrClosedShadowRoot;
  setChrome({ dom: { openOrClosedShadowRoot } });
  hasten(BEAT);
  browser.runtime.onMessage.addListener(
    (message) => void (message === BEAT && document.dispatchEvent(new Event(BEAT))),
  );
}
