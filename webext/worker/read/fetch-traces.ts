// Uses webRequest to learn what fetch() hides: why a request failed, what it carried, and where a redirect pointed.

import type { FetchedJson } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import { sharedHeaders } from "../browser/headers.ts";
import { TABLESS_FETCHES } from "../browser/request-filters.ts";
import { loopback } from "../gate/loopback.ts";
import type { Credentials } from "../gate/signed-in/credentials.ts";
import { credentialsOf } from "../gate/signed-in/credentials.ts";

export interface Trace {
  url: string;
  session: string;
  requestId?: string;
  /** What the latest request carried. */
  credentials?: Credentials;
  /** Where the latest redirect pointed. */
  next?: string;
  error: PromiseWithResolvers<string>;
  response: PromiseWithResolvers<FetchedJson>;
  started: PromiseWithResolvers<void>;
}

export class FetchTraces {
  readonly #traces = new Set<Trace>();

  start(): void {
    const { webRequest } = chrome;
    webRequest.onSendHeaders.addListener(
      (event) => {
        const trace = this.#traceOf(event);
        if (trace) trace.credentials = credentialsOf(event);
      },
      TABLESS_FETCHES,
      ["requestHeaders", "extraHeaders"],
    );
    webRequest.onHeadersReceived.addListener(
      (event) => {
        const { url, statusCode: status, responseHeaders } = event;
        this.#traceOf(event)?.response.resolve({ url, status, headers: sharedHeaders(responseHeaders) });
        return undefined;
      },
      TABLESS_FETCHES,
      ["responseHeaders"],
    );
    webRequest.onResponseStarted.addListener((event) => {
      loopback.noteAddress(event);
      this.#traceOf(event)?.started.resolve();
    }, TABLESS_FETCHES);
    webRequest.onBeforeRedirect.addListener((event) => {
      const trace = this.#traceOf(event);
      if (!trace) return;
      trace.next = event.redirectUrl;
      loopback.noteLink(trace.session, event.url, event.redirectUrl);
    }, TABLESS_FETCHES);
    webRequest.onErrorOccurred.addListener(
      (event) => this.#traceOf(event)?.error.resolve(event.error),
      TABLESS_FETCHES,
    );
  }

  /** Call just before fetch(). */
  begin(url: string, session: string): Trace {
    const trace: Trace = {
      url,
      session,
      error: Promise.withResolvers(),
      response: Promise.withResolvers(),
      started: Promise.withResolvers(),
    };
    this.#traces.add(trace);
    return trace;
  }

  end(trace: Trace): void {
    this.#traces.delete(trace);
  }

  #traceOf({ requestId, url, initiator }: chrome.webRequest.WebRequestDetails): Trace | undefined {
    if (initiator !== location.origin) return undefined;
    const all = [...this.#traces];
    const trace = all.find((t) => t.requestId === requestId) ?? all.find((t) => !t.requestId && t.url === url);
    if (trace) trace.requestId = requestId;
    return trace;
  }
}

export const fetchTraces = new FetchTraces();
