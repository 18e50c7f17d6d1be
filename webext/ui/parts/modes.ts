import type { Mode } from "../../policy/rules.ts";
import { settings } from "../../state/settings.ts";
import { byId, h, showFailure } from "./dom.ts";

const MODES: [Mode, string, string][] = [
  ["strict", "Strict", "Also asks before the first read of each site. Searching stays free."],
  [
    "balanced",
    "Balanced",
    "Reads public pages freely. Asks before signed-in pages, clicking, typing, scripts, uploads and using your tabs.",
  ],
  ["open", "Open", "Asks only for the private list. For a profile with no logins that matter."],
];

export function showModes(): void {
  for (const [mode, name, meaning] of MODES) {
    const radio = Object.assign(h("input"), { type: "radio", name: "mode", value: mode });
    radio.addEventListener("change", () =>
      settings.update((saved) => Object.assign(saved, { mode })).catch(showFailure),
    );
    settings.watch((saved) => {
      radio.checked = saved.mode === mode;
    });
    const title = h("span.row", radio, h("strong.grow", name), mode === "balanced" && h("span.tag", "default"));
    byId("modes").append(h("label.mode", title, h("span.muted", meaning)));
  }
}
