// Reads the rendered page for the signed-in check. Nothing of it leaves the extension.

import { type Outline, outline } from "../../../policy/signed-in/outline.ts";
import { FRAME_TIMEOUT_MS } from "../../browser/inject.ts";
import { within } from "../../browser/wait.ts";
import type { Load } from "./loads.ts";
import { pageLoads } from "./loads.ts";

const PAGE_TIMEOUT_MS = 10_000;

export interface Drawn {
  page: Outline;
  /** The given tokens that the site keeps in storage or cookies. Those are the user's, unlike a site's own API key. */
  storedTokens: string[];
}

/** Gives nothing if the document has gone or does not answer. No step can read it then either. */
export async function drawn({ tabId, frameId, documentId }: Load, tokens: string[]): Promise<Drawn | undefined> {
  if (!documentId || pageLoads.hasDialog(tabId)) return undefined;
  const target = { tabId, documentIds: [documentId] };
  const script = chrome.scripting.executeScript({ target, injectImmediately: true, func: look, args: [tokens] });
  const [ran] = (await within(frameId === 0 ? PAGE_TIMEOUT_MS : FRAME_TIMEOUT_MS, script).catch(() => undefined)) ?? [];
  if (!ran?.result || ran.documentId !== documentId) return undefined;
  return { page: outline(ran.result.html), storedTokens: ran.result.storedTokens };
}

function look(tokens: string[]): { html: string; storedTokens: string[] } {
  const shadows = (root: ParentNode): string[] =>
    [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) =>
      shadowRoot ? [shadowRoot.innerHTML, ...shadows(shadowRoot)] : [],
    );
  const html = [document.documentElement.outerHTML, ...shadows(document)].join("");
  const stored = tokens.length > 0 ? JSON.stringify([localStorage, sessionStorage, document.cookie]) : "";
  return { html, storedTokens: tokens.filter((token) => stored.includes(token.replace(/^\w+ /, ""))) };
}
