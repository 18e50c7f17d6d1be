// Shows a page that we already hold at its own address, without requesting that address.
// Firefox lets no extension answer a request, so the tab asks for the site's robots.txt, and that answer is replaced.
import { browser } from "./native.ts";

type Header = chrome.webRequest.HttpHeader;

export interface HeldPage {
  url: string;
  status: number;
  headers: Header[];
  /** In base64. */
  body: string;
}

interface StandIn extends HeldPage {
  address: string;
  isServed?: true;
}

interface Event {
  tabId: number;
  url: string;
  statusCode?: number;
  responseHeaders?: Header[];
}

/** The page, with a first script that gives it its address. The script follows the doctype, which must come first. */
function withAddress({ url, body }: HeldPage): Uint8Array {
  const address = JSON.stringify(url).replaceAll("<", "\\u003c");
  const script = `<script>history.replaceState(null,"",${address});document.currentScript.remove()</script>`;
  const page = atob(body).replace(
    /^(\xef\xbb\xbf)?((\s|<!--[\s\S]*?-->)*<!doctype[^>]*>)?/i,
    (start) => start + script,
  );
  return Uint8Array.from(page, (byte) => byte.charCodeAt(0));
}

export class StandIns {
  readonly #byTab = new Map<number, StandIn>();

  start(): void {
    browser.tabs.onRemoved.addListener((tabId) => this.#byTab.delete(tabId));
  }

  async show(tabId: number, page: HeldPage): Promise<void> {
    const address = new URL(`/robots.txt?${Date.now()}`, page.url).href;
    this.#byTab.set(tabId, { ...page, address });
    await browser.tabs.update(tabId, { url: address });
  }

  at({ tabId, url }: Event): StandIn | undefined {
    const standIn = this.#byTab.get(tabId);
    return standIn?.address === url ? standIn : undefined;
  }

  /** The event as it would be for the held page. */
  disguise<E extends Event>(event: E): E {
    const standIn = this.at(event);
    if (!standIn) return event;
    const head = event.statusCode ? { statusCode: standIn.status, responseHeaders: standIn.headers } : {};
    return { ...event, url: standIn.url, ...head };
  }

  /** Replaces the body of a stand-in whose head has come, and returns the event with the head to use. */
  serve<E extends Event & { requestId: string }>(event: E): E {
    const standIn = this.at(event);
    if (!standIn) return event;
    standIn.isServed = true;
    const filter = browser.webRequest.filterResponseData(event.requestId);
    filter.onstart = () => {
      filter.write(withAddress(standIn));
      filter.close();
    };
    // Firefox removes the headers that are left out, and still has to decode what the server sent.
    const transfer = event.responseHeaders?.filter(({ name }) => /^(content|transfer)-encoding$/i.test(name)) ?? [];
    return { ...event, statusCode: standIn.status, responseHeaders: [...standIn.headers, ...transfer] };
  }
}

export const standIns = new StandIns();
