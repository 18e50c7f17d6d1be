// How long tabwire waits for a page to load and settle. The rule that uses these is worker/browser/loading/settle.ts.

/** What a page must do to count as settled. */
export interface Calm {
  /** How long its text and its network must have been still. */
  quietMs: number;
  /** "content" leaves out images, styles and fonts, which add no text. */
  requests: "content" | "all";
  /** A request older than this is taken for a long poll, and is no reason to wait. */
  maxRequestAgeMs: number;
}

export const CALM = {
  /** A read does not know what the page's scripts will do next, so it waits for a pause. */
  reading: { quietMs: 250, requests: "content", maxRequestAgeMs: 4000 },
  /** An action knows which requests it began, so it needs no pause after them. */
  action: { quietMs: 0, requests: "content", maxRequestAgeMs: Number.POSITIVE_INFINITY },
  /** The caller of `wait --load networkidle` asks for every request, and sets the timeout. */
  networkIdle: { quietMs: 500, requests: "all", maxRequestAgeMs: Number.POSITIVE_INFINITY },
} as const satisfies Record<string, Calm>;

/** The longest wait for each thing, in milliseconds. */
export const TIMEOUT = {
  /** For a navigation that the page asked for to begin. After that, it was called off. */
  start: 1500,
  /** For the answer to a navigation that an action began. */
  commit: 15_000,
  /** For word of the navigation that took a document away. */
  successor: 3000,
  /** For the rest of the HTML. */
  parse: 8000,
  /** For the load event, which images and third parties can hold up long after the page is usable. */
  load: 2000,
  /** For the requests that an action began. */
  requests: 1500,
  /** For any sign that a click or a key did something. */
  reaction: 500,
  /** For a change to show whether it is one that the page keeps making by itself. */
  recurrence: 3000,
  /** For a tab or a download that an action asked for. */
  newTab: 5000,
  /** For a frame to stop changing after input. */
  drawing: 200,
  /** For a page that is being read to settle. */
  reading: 6000,
  /** For a page with next to no text, or with a spinner, to show something. */
  emptyPage: 2500,
  /** For scrolling through a page that loads its content on sight. */
  scrolling: 5000,
  /** For more of a response. Chrome never reports the end of one whose body the page does not read. */
  unreadResponse: 1000,
} as const;

/** How many redirects by script or by refresh are followed. */
export const MAX_REDIRECTS = 8;
