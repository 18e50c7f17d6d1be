// Keeps the list of origins that `state save` visits. Nothing is noted in the user's everyday browser.
import { MAX_ORIGINS, origins } from "../../state/origins.ts";
import { browserKind } from "../gate/browser-kind.ts";

async function note({ url, frameId }: chrome.webNavigation.WebNavigationTransitionCallbackDetails): Promise<void> {
  if (frameId !== 0 || !(await browserKind.isManaged())) return;
  const { origin } = new URL(url);
  if ((await origins.get()).shown.includes(origin)) return;
  await origins.update((all) => {
    all.shown = [...all.shown.filter((other) => other !== origin), origin].slice(-MAX_ORIGINS);
  });
}

export function listenForOrigins(): void {
  chrome.webNavigation.onCommitted.addListener((details) => void note(details), {
    url: [{ schemes: ["http", "https"] }],
  });
}
