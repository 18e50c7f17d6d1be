import type { SessionGrant } from "../../policy/ledger.ts";
import type { Right, Scope } from "../../policy/rules.ts";
import { contains, isPublicSuffix } from "../../policy/sites.ts";
import { agentInFolder, RIGHT_NAMES } from "../../policy/wording.ts";
import { ledger } from "../../state/ledger.ts";
import { settings } from "../../state/settings.ts";
import { button, byId, draw, h } from "./dom.ts";
import { onSites } from "./site-form.ts";
import { worker } from "./worker.ts";

function lifetime({ asker, tabId, files }: Partial<SessionGrant>): string {
  if (!asker) return tabId === undefined ? "Always" : "One shared tab";
  const span = files ? "Named files" : tabId === undefined ? "This session" : "One tab";
  return `${span}, for ${agentInFolder(asker)}`;
}

function row(entry: Scope | SessionGrant, refused: boolean): HTMLElement {
  const right = RIGHT_NAMES[entry.right];
  const verb = refused ? "Forget" : "Revoke";
  return h(
    "li.grant",
    h("strong.site", entry.site),
    h(
      "span",
      h(
        refused ? "span.tag.bad" : entry.right === "script" ? "span.tag.warn" : "span.tag",
        refused ? `Refused: ${right.toLowerCase()}` : right,
      ),
    ),
    h("span.muted", lifetime(entry)),
    button(verb, "small", () => worker.revoke(entry), `${verb} ${right.toLowerCase()} on ${entry.site}`),
  );
}

async function refresh(): Promise<void> {
  const [{ grants: lasting }, { grants, refusals }] = await Promise.all([settings.get(), ledger.get()]);
  draw(byId("grant-list"), [lasting, grants, refusals], () => {
    const held = [...lasting, ...grants].sort((a, b) => a.site.localeCompare(b.site));
    const rows = [...held.map((grant) => row(grant, false)), ...refusals.map((refusal) => row(refusal, true))];
    return [
      rows.length > 0 ? h("ul", ...rows) : h("p.empty", "No grants yet. They appear here as you answer requests."),
    ];
  });
}

export function showGrants(): void {
  settings.watch(refresh);
  ledger.watch(refresh);
  onSites("add-grant", async (sites, fields) => {
    const { never } = await settings.get();
    for (const site of sites) {
      if (isPublicSuffix(site))
        throw new Error(`“${site}” would cover every site that ends in .${site}. Enter one of them.`);
      if (never.some((banned) => contains(banned, site)))
        throw new Error(`${site} is on the never list. Remove it there first.`);
    }
    for (const site of sites) await worker.grant({ site, right: fields.get("right") as Right });
  });
}
