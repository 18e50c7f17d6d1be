// The cards of open requests and hand-overs.

import type { Asker } from "../../policy/agents.ts";
import type { AccessRequest, Handover, UserChoice } from "../../policy/ledger.ts";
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
  asker: Asker,
  headline: Child[],
  body: Child[],
  buttons: HTMLButtonElement[],
): HTMLElement {
  for (const each of buttons) {
    each.ariaDisabled = "true";
    setTimeout(() => each.removeAttribute("aria-disabled"), ARMING_MS);
  }
  const title = h("h2", ...headline);
  const element = h(`article.card.${style}`, who(asker), title, ...body, h("div.buttons", ...buttons));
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

export function showRequests(onCount?: (count: number) => void): void {
  ledger.watch(({ requests, handovers }) => {
    const open = handovers.filter(isOpen);
    draw(byId("requests"), [open, requests], () => [...open.map(handoverCard), ...requests.map(requestCard)]);
    onCount?.(open.length + requests.length);
  });
}
