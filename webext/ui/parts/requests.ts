// The cards of open requests, hand-overs and picks.

import type { Asker } from "../../policy/agents.ts";
import type { AccessRequest, Handover, PickEntry, UserChoice } from "../../policy/ledger.ts";
import { isOpen } from "../../policy/ledger.ts";
import { actionPhrase, canBeAlways, consequence, folderOf, oneLine } from "../../policy/wording.ts";
import { ledger } from "../../state/ledger.ts";
import { button, byId, type Child, draw, h } from "./dom.ts";
import { worker } from "./worker.ts";

/** A card ignores clicks for this long after it appears or moves, since they were aimed at what was there before. */
const ARMING_MS = 400;

export function who(asker: Asker): HTMLElement {
  const folder = folderOf(asker);
  const title = `Session ${oneLine(asker.session)}, in ${asker.cwd}`;
  return Object.assign(h("p.who", h("strong", asker.agent), folder && h("span.muted", ` in ${folder}`)), { title });
}

function card(
  style: string,
  asker: Asker | undefined,
  headline: Child[],
  body: Child[],
  buttons: HTMLButtonElement[],
): HTMLElement {
  for (const each of buttons) {
    each.ariaDisabled = "true";
    setTimeout(() => each.removeAttribute("aria-disabled"), ARMING_MS);
  }
  const title = h("h2", ...headline);
  const element = h(`article.card.${style}`, asker && who(asker), title, ...body, h("div.buttons", ...buttons));
  return Object.assign(element, { ariaLabel: title.textContent });
}

function requestCard(request: AccessRequest): HTMLElement {
  const { id, asker, scope, tabTitle } = request;
  const choice = (text: string, style: string, answer: UserChoice, title: string): HTMLButtonElement =>
    Object.assign(
      button(text, style, () => worker.answer(id, answer)),
      { title },
    );
  const named = scope.files?.map((path) => oneLine(path, 300)) ?? (tabTitle ? [tabTitle] : []);
  return card(
    "asking",
    asker,
    [`wants to ${actionPhrase(scope)} `, h("strong.site", scope.site)],
    [named.length > 0 && h("ul.named", ...named.map((name) => h("li", name))), h("p.muted", consequence(request))],
    [
      choice(
        "Allow this time",
        "primary",
        "this time",
        scope.files ? "Only for what is named here" : "Until this agent session ends",
      ),
      ...(canBeAlways(scope) ? [choice("Always", "", "always", "For every agent, until you revoke it")] : []),
      choice("No", "", "no", "Refuse, and tell the agent not to try another way"),
    ],
  );
}

function handoverCard({ id, asker, site, reason, stage, tabId }: Handover): HTMLElement {
  const quote = reason !== "" && h("blockquote", reason);
  if (stage === "taken") {
    return card(
      "yours",
      asker,
      ["is waiting while you use ", h("strong.site", site)],
      [quote, h("p.muted", "It cannot see or use the tab until you press Done.")],
      [
        button("Done", "primary", () => worker.answerHandover(id, "done")),
        button("Show tab", "", () => worker.showTab(tabId)),
      ],
    );
  }
  return card(
    "asking",
    asker,
    ["asks you to take over on ", h("strong.site", site)],
    [quote, h("p.muted", "The tab comes to the front, and the agent cannot see it meanwhile.")],
    [
      button("Take over", "primary", () => worker.answerHandover(id, "taken")),
      button("No", "", () => worker.answerHandover(id, "declined")),
    ],
  );
}

function pickCard({ id, asker, site, reason, stage, tabId = -1 }: PickEntry): HTMLElement {
  const quote = reason !== "" && h("blockquote", reason);
  const where = h("strong.site", site);
  if (stage === "taken") {
    return card(
      "yours",
      asker,
      [asker ? "is waiting while you point on " : "You are pointing on ", where],
      [quote, h("p.muted", "No agent can see or use the tab until you send or cancel.")],
      [button("Show tab", "primary", () => worker.showTab(tabId)), button("Cancel", "", () => worker.declinePick(id))],
    );
  }
  const terms = site
    ? "The tab comes to the front, and you click what you mean."
    : "You click it in the tab in front. Sending shares that tab.";
  return card(
    "asking",
    asker,
    site ? ["asks you to point at something on ", where] : ["asks you to point at something"],
    [quote, h("p.muted", terms)],
    [
      button("Point at it", "primary", () => worker.acceptPick(id).then(closePopup)),
      button("No", "", () => worker.declinePick(id)),
    ],
  );
}

/** The toolbar's popup would lie over the page, and keep its keys. */
export function closePopup(): void {
  if (document.body.classList.contains("popup")) window.close();
}

export function showRequests(onCount?: (count: number) => void): void {
  ledger.watch(({ requests, handovers, picks }) => {
    const open = handovers.filter(isOpen);
    const pointing = picks.filter(isOpen);
    draw(byId("requests"), [open, pointing, requests], () => [
      ...open.map(handoverCard),
      ...pointing.map(pickCard),
      ...requests.map(requestCard),
    ]);
    onCount?.(open.length + pointing.length + requests.length);
  });
}
