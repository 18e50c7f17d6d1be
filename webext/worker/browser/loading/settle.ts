// The rule for "the page has settled", and the waits that reading, actions and `wait --load` build on it.
import { CALM, type Calm, MAX_REDIRECTS, TIMEOUT } from "../../../policy/settling.ts";
import { sleep } from "../wait.ts";
import type { Loading } from "./loading.ts";
import type { Stage } from "./navigation.ts";
import { isContent } from "./traffic.ts";

const POLL_MS = 50;

/**
 * A page has settled when no request that counts is in flight, and its network and its text have been still for a while.
 * Requests that began before `since` do not count.
 */
export function hasSettled({ traffic }: Loading, calm: Calm, { since = 0, textChangedAt = 0 } = {}): boolean {
  const now = Date.now();
  const stillForMs = now - Math.max(traffic.activeAt, textChangedAt);
  return stillForMs >= calm.quietMs && !traffic.isBusy(Math.max(since, now - calm.maxRequestAgeMs), calm.requests);
}

/** Whether the tab has come to a stage that `wait --load` names. The document may be older than the model, so it is asked. */
export async function hasReached(
  loading: Loading,
  wanted: string,
  readyState: () => Promise<DocumentReadyState>,
): Promise<boolean> {
  if (loading.navigation.stage === "requested") return false;
  const state = await readyState();
  if (wanted === "domcontentloaded") return state !== "loading";
  return state === "complete" && (wanted === "load" || hasSettled(loading, CALM.networkIdle));
}

/** Waits for the navigation to get past a stage, and says whether it did. */
function leaves(loading: Loading, stage: Stage, ms: number, signal: AbortSignal): Promise<boolean> {
  return loading.until(() => loading.navigation.stage !== stage, ms, signal);
}

/** Waits for the response to become a document, or to fail, and says whether either happened. */
export function awaitCommit(loading: Loading, ms: number, signal: AbortSignal): Promise<boolean> {
  return leaves(loading, "requested", ms, signal);
}

/** Waits for the rest of the HTML, and says whether it came. */
export function awaitParse(loading: Loading, signal: AbortSignal): Promise<boolean> {
  return leaves(loading, "committed", TIMEOUT.parse, signal);
}

/** What a read sees of its page at one moment. */
export interface Sight {
  /** What the caller waits for is there. */
  ready: boolean;
  textLength: number;
  /** The content seems yet to come: there is next to no text, or a spinner. */
  expectant: boolean;
}

/** Looks at a page until it has settled, and says whether it has its content. An empty page gets at least emptyPageMs. */
export async function awaitText(
  loading: Loading,
  look: () => Promise<Sight>,
  { emptyPageMs, deadline, signal }: { emptyPageMs: number; deadline: number; signal: AbortSignal },
): Promise<boolean> {
  const start = Date.now();
  const end = Math.min(start + TIMEOUT.reading, deadline);
  let lastLength = -1;
  let textChangedAt = 0;
  for (;;) {
    const { ready, textLength, expectant } = await look();
    const now = Date.now();
    if (textLength !== lastLength) textChangedAt = now;
    lastLength = textLength;
    const mayYetFill = expectant && now - start <= emptyPageMs;
    if (ready || (!mayYetFill && hasSettled(loading, CALM.reading, { textChangedAt }))) return true;
    // Tickers and beacons never stop, so only a page that still lacks its content counts as unfinished.
    if (now > end) return !expectant;
    await sleep(POLL_MS, signal);
  }
}

/** The part of a step that its waits need. */
export interface Action {
  startedAt: number;
  signal: AbortSignal;
}

/** Waits for the navigation in progress, for its data, and for any navigation that its page starts meanwhile. */
export async function awaitLoad(loading: Loading, action: Action, commitMs: number): Promise<void> {
  const { navigation } = loading;
  const { signal } = action;
  for (let hop = 0; hop < MAX_REDIRECTS && navigation.isLoading; hop++) {
    if (!(await leaves(loading, "asked", TIMEOUT.start, signal))) navigation.stop();
    const isParsed = (await awaitCommit(loading, commitMs, signal)) && (await awaitParse(loading, signal));
    if (!isParsed || !(await leaves(loading, "parsed", TIMEOUT.load, signal))) return;
    await awaitRequests(loading, action, Date.now() + TIMEOUT.requests);
  }
}

/**
 * Looks at the page, and again after each answer to the action's requests. Returns the last look, at once if a
 * navigation is in progress.
 */
export async function awaitEffects<T>(
  loading: Loading,
  action: Action,
  look: (afterData: boolean) => Promise<T>,
): Promise<T> {
  const end = Date.now() + TIMEOUT.requests;
  const countAnswers = (): number =>
    loading.traffic.since(action.startedAt).filter((request) => request.ended && isContent(request)).length;
  for (let afterData = false; ; afterData = true) {
    const answersBefore = countAnswers();
    const seen = await look(afterData);
    if (loading.navigation.isLoading) return seen;
    // An answer that came during the look has yet to be drawn.
    const isStale = countAnswers() > answersBefore;
    if (!(await awaitRequests(loading, action, end)) && !(isStale && Date.now() < end)) return seen;
  }
}

/** Waits for the requests that began during the action. Says whether there were some, and they ended in time. */
async function awaitRequests(loading: Loading, { startedAt, signal }: Action, end: number): Promise<boolean> {
  const isSettled = (): boolean => hasSettled(loading, CALM.action, { since: startedAt });
  return !isSettled() && loading.until(isSettled, end - Date.now(), signal);
}
