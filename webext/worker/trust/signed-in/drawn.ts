// A look at a page as its scripts have drawn it. Nothing of it leaves the extension.
import { ifFrameAnswers } from "../../inject.ts";
import { isBlocked, type Load } from "./loads.ts";
import { type Outline, outline } from "./outline.ts";

export interface Drawn {
  page: Outline;
  /** Those of the tokens that the site has stored in this browser, as it does the user's and not its own keys. */
  storedTokens: string[];
}

/** Gives nothing once the document has gone, or while it is stuck. */
export async function drawn({ tabId, documentId }: Load, tokens: string[]): Promise<Drawn | undefined> {
  if (!documentId || isBlocked(tabId)) return undefined;
  const target = { tabId, documentIds: [documentId] };
  const script = chrome.scripting.executeScript({ target, injectImmediately: true, func: look, args: [tokens] });
  const [ran] = (await ifFrameAnswers(script)) ?? [];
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
