// The private list and the never list.
import { BUILT_IN_PRIVATE, PRIVATE_GROUPS } from "../../policy/private-list.ts";
import { type Settings, settings } from "../../state/settings.ts";
import { button, byId, type Child, draw, h } from "./dom.ts";
import { onSites } from "./site-form.ts";

type List = "privateAdded" | "privateRemoved" | "never";

const unfolded = new Set<string>();

function include(list: List, sites: string[]): Promise<unknown> {
  return settings.update((saved) => Object.assign(saved, { [list]: [...new Set([...saved[list], ...sites])].sort() }));
}

function exclude(list: List, sites: string[]): Promise<unknown> {
  return settings.update((saved) =>
    Object.assign(saved, { [list]: saved[list].filter((site) => !sites.includes(site)) }),
  );
}

function chips(sites: string[], remove: (site: string) => Promise<unknown>): HTMLElement {
  return h(
    "ul.chips",
    ...sites.map((site) =>
      h(
        "li",
        site,
        button("×", "", () => remove(site), `Remove ${site}`),
      ),
    ),
  );
}

function group(name: string, sites: string[], removed: string[]): HTMLElement {
  const kept = sites.filter((site) => !removed.includes(site));
  const missing = sites.length - kept.length;
  const details = h(
    "details",
    h("summary", h("span.grow", name), h("span.muted", `${kept.length} sites`)),
    chips(kept, (site) => include("privateRemoved", [site])),
    missing > 0 &&
      h(
        "p.restore",
        button(`Restore the ${missing} you removed`, "link", () => exclude("privateRemoved", sites)),
      ),
  );
  details.open = unfolded.has(name);
  details.addEventListener("toggle", () => (details.open ? unfolded.add(name) : unfolded.delete(name)));
  return details;
}

function privateView({ privateAdded, privateRemoved }: Pick<Settings, "privateAdded" | "privateRemoved">): Child[] {
  return [
    ...Object.entries(PRIVATE_GROUPS).map(([name, sites]) => group(name, sites, privateRemoved)),
    privateAdded.length > 0 &&
      h(
        "div.own",
        h("p", "Added by you"),
        chips(privateAdded, (site) => exclude("privateAdded", [site])),
      ),
  ];
}

export function showLists(): void {
  settings.watch(({ privateAdded, privateRemoved, never }) => {
    draw(byId("private-list"), { privateAdded, privateRemoved }, privateView);
    draw(byId("never-list"), never, () => [
      never.length > 0 ? chips(never, (site) => exclude("never", [site])) : h("p.empty", "No sites."),
    ]);
  });
  onSites("add-never", (sites) => include("never", sites));
  onSites("add-private", async (sites) => {
    await exclude("privateRemoved", sites);
    await include(
      "privateAdded",
      sites.filter((site) => !BUILT_IN_PRIVATE.includes(site)),
    );
  });
}
