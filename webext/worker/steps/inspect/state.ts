// Saves and loads all the cookies and web storage of a browser that tabwire started, in agent-browser's format.

import { create } from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Protocol } from "devtools-protocol";
import { Fault } from "../../../../bridge/wire/fault.ts";
import type { ActedJson } from "../../../../bridge/wire/gen/tabwire/v1/act_pb.ts";
import { RouteStepSchema, type StateStep } from "../../../../bridge/wire/gen/tabwire/v1/inspect_pb.ts";
import { origins } from "../../../state/origins.ts";
import { browserKind } from "../../gate/browser-kind.ts";
import { loopback } from "../../gate/loopback.ts";
import type { Session } from "../../session/session.ts";
import type { DrivenTab } from "../../session/tab.ts";
import { open } from "../navigate.ts";
import type { Step } from "../step.ts";
import { isSentTo } from "./cookies.ts";
import { admitPage } from "./logs.ts";

interface Item {
  name: string;
  value: string;
}

interface OriginState {
  origin: string;
  localStorage: Item[];
  sessionStorage: Item[];
}

interface State {
  cookies: Protocol.Network.CookieParam[];
  origins: OriginState[];
  /** The sites that were left out of a save, or the cookies that Chrome refused in a load. */
  missed?: string[];
}

/** A blank tab is free to visit each origin. Only "page" looks at what the current one shows. */
export async function tabForState(session: Session, { action }: StateStep): Promise<DrivenTab> {
  if (!(await browserKind.isManaged())) {
    throw new Fault(
      "denied",
      "State is never taken from or loaded into the user's everyday browser. Move to one that tabwire starts, with `open URL --fresh`, `--state PATH` or `--session-name NAME`.",
    );
  }
  const { current } = session;
  const isFree = current && (action === "page" || (await chrome.tabs.get(current.chromeId)).url === "about:blank");
  return isFree ? current : session.open();
}

async function itemsIn(step: Step, area: "local" | "session"): Promise<Item[]> {
  const items = await (await step.frame(0)).page.webStorage(area, "get", null, "");
  return items.map(({ name = "", content = "" }) => ({ name, value: content }));
}

/** Shows an empty page at each origin in turn. The site is sent nothing, and its service worker does not run. */
async function visitEach(step: Step, all: string[], work: (origin: string) => Promise<void>): Promise<void> {
  if (all.length === 0) return;
  const rules = step.tab.inspectors.interception;
  const before = rules.routes;
  const empty = create(RouteStepSchema, { status: 200, contentType: "text/html", body: "<link rel=icon href=data:,>" });
  rules.routes = [{ ...empty, matcher: /^http/, mayScript: (page) => step.permits(page, "script") }];
  try {
    await step.answered(rules.apply());
    for (const origin of all) {
      await open(step, { url: `${origin}/` });
      await work(origin);
    }
    await open(step, { url: "about:blank" });
    await step.send("Page.resetNavigationHistory");
  } finally {
    rules.routes = before;
    await rules.apply();
    // None of this is news of the agent's page, and all of it may be repeated once the user has approved.
    step.delivered = false;
    step.tab.monitor.drain();
  }
}

async function save(step: Step): Promise<State> {
  const missed = new Set<string>();
  const mayTake = async (url: string): Promise<boolean> => {
    const permitted = await step.permits(url, "script");
    if (!permitted) missed.add(new URL(url).host);
    return permitted;
  };
  const shown: string[] = [];
  for (const origin of (await origins.get()).shown) if (await mayTake(origin)) shown.push(origin);

  const state: State = { cookies: [], origins: [] };
  for (const cookie of (await step.send("Storage.getCookies", {})).cookies) {
    const isOfShown = shown.some(
      (origin) => isSentTo(cookie, new URL(origin).hostname) && !cookie.domain.startsWith("."),
    );
    if (isOfShown || (await mayTake(`https://${cookie.domain.replace(/^\./, "")}/`))) state.cookies.push(cookie);
  }
  await visitEach(step, shown, async (origin) => {
    const localStorage = await itemsIn(step, "local");
    if (localStorage.length > 0) state.origins.push({ origin, localStorage, sessionStorage: [] });
  });
  return { ...state, missed: [...missed] };
}

async function load(step: Step, state: State): Promise<State> {
  for (const { origin } of state.origins) {
    loopback.noteNamed(step.session.name, origin);
    await step.admit(origin);
  }
  await visitEach(
    step,
    state.origins.map(({ origin }) => origin),
    async (origin) => {
      const { page } = await step.frame(0);
      for (const each of state.origins.filter((other) => other.origin === origin)) {
        for (const { name, value } of each.localStorage) await page.webStorage("local", "set", name, value);
        for (const { name, value } of each.sessionStorage) await page.webStorage("session", "set", name, value);
      }
    },
  );
  // One at a time, since Chrome drops a whole list for one bad cookie.
  for (const cookie of state.cookies) {
    await step.send("Storage.setCookies", { cookies: [cookie] }).catch((error) => {
      if (error instanceof Fault) throw error;
    });
  }
  const { cookies: kept } = await step.send("Storage.getCookies", {});
  const isKept = ({ name, value, domain = "" }: Protocol.Network.CookieParam): boolean =>
    kept.some((k) => k.name === name && k.value === value && isSentTo(k, domain.replace(/^\./, "")));
  const missed = state.cookies.filter((cookie) => !isKept(cookie)).map(({ name, domain }) => `${name} (${domain})`);
  return { cookies: [], origins: [], missed };
}

async function ofPage(step: Step): Promise<State> {
  const url = await admitPage(step);
  const sessionStorage = url ? await itemsIn(step, "session") : [];
  const hasAny = url && sessionStorage.length > 0;
  return { cookies: [], origins: hasAny ? [{ origin: url.origin, localStorage: [], sessionStorage }] : [] };
}

export async function state(step: Step, { action, json }: StateStep): Promise<ActedJson> {
  const work = action === "load" ? load(step, JSON.parse(json)) : action === "page" ? ofPage(step) : save(step);
  // As bytes, which are not masked: a masked token would be saved wrong.
  return { pieces: [base64Encode(new TextEncoder().encode(JSON.stringify(await work)))] };
}
