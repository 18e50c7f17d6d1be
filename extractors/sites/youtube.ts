// The host reads videos by the same rules when there is no browser. bridge/policy/youtube.go describes them.
import rules from "../../bridge/policy/youtube.json" with { type: "json" };
import { all, one, parseHtml, text, tidy } from "../dom.ts";
import { parseJson, requestJson, requestText } from "../request.ts";
import { type Cue, challenge, loginWall, missing, type Reading, type Site } from "../site.ts";

const HOST = new RegExp(rules.hosts);
const VIDEO_PATH = new RegExp(rules.videoPath);
const VIDEO_ID = new RegExp(rules.videoId);
const SEGMENT = "ytd-transcript-segment-renderer, transcript-segment-view-model";
const PANEL_BUTTON = "ytd-video-description-transcript-section-renderer button";

interface Track {
  baseUrl: string;
  languageCode: string;
  kind?: string;
}

interface Player {
  playabilityStatus?: { status?: string; reason?: string };
  videoDetails?: {
    videoId?: string;
    title?: string;
    author?: string;
    lengthSeconds?: string;
    shortDescription?: string;
  };
  microformat?: { playerMicroformatRenderer?: { publishDate?: string } };
  captions?: { playerCaptionsTracklistRenderer?: { captionTracks?: Track[] } };
}

interface Captions {
  cues: Cue[];
  language?: string;
  automatic?: boolean;
}

interface Video {
  /** The page's own player data, then each app's, as far as they were needed. */
  players: Player[];
  captions?: Captions;
}

let video: Promise<Video> | undefined;

export const youtube: Site = {
  name: "YouTube",
  owns: (url) => HOST.test(url.hostname) || url.hostname === "youtu.be" || isConsent(url),
  claims: (url) => videoId(url) !== undefined || isConsent(url),
  address: (url) => (isBarePlayer(url) ? `https://www.youtube.com/watch?v=${videoId(url)}` : url.href),
  always: () => ({ page: ["channel"] }),

  silence() {
    for (const player of document.querySelectorAll("video")) player.pause();
  },

  async read(url) {
    if (isConsent(url)) return challenge("a consent page");
    video ??= load(videoId(url) ?? "");
    const { players, captions = panelCaptions() } = await video;
    const described = players.find((player) => player.videoDetails?.title);
    if (!described?.videoDetails) return refusal(players[0]);
    const { title, author, lengthSeconds, shortDescription } = described.videoDetails;
    return {
      transcript: {
        title,
        channel: author,
        lengthSeconds: Number(lengthSeconds) || 0,
        published: described.microformat?.playerMicroformatRenderer?.publishDate,
        description: shortDescription,
        ...captions,
      },
      reason: captions ? undefined : whyNoCaptions(players),
    };
  },

  obstacle: () => (one(document, "form .g-recaptcha") ? challenge("a captcha") : undefined),

  more({ reason }) {
    if (reason !== EMPTY_CAPTIONS || !one(document, "ytd-app") || location.pathname.startsWith("/shorts/"))
      return undefined;
    // The last way to a transcript is the page's own panel. It is drawn only in a tab that is awake, and shorts have none.
    const press = all(document, `#description-inline-expander #expand, ${PANEL_BUTTON}`);
    return {
      press,
      scrollPast: one(document, "ytd-watch-metadata", "ytd-app"),
      loading: !!one(document, PANEL_BUTTON),
    };
  },
};

/** Whether the URL leads to a page without the video's details, or only to a redirect. */
function isBarePlayer(url: URL): boolean {
  return /^(youtu\.be$|music\.)/.test(url.hostname) || /^\/(embed|v)\//.test(url.pathname);
}

function isConsent(url: URL): boolean {
  return url.hostname === "consent.youtube.com";
}

function videoId(url: URL): string | undefined {
  const inPath = url.hostname === "youtu.be" ? /^\/([^/]+)/ : VIDEO_PATH;
  const id = /^\/watch\/?$/.test(url.pathname) ? url.searchParams.get("v") : inPath.exec(url.pathname)?.[1];
  // An embedded playlist's path has eleven letters too.
  return id && VIDEO_ID.test(id) && id !== "videoseries" ? id : undefined;
}

async function load(id: string): Promise<Video> {
  const sources = [async () => pagePlayer(), ...rules.appClients.map((client) => () => appPlayer(id, client))];
  const players: Player[] = [];
  for (const source of sources) {
    const player = await source();
    // The page keeps its first video's data when its scripts go on to another.
    if (!player || (player.videoDetails?.videoId ?? id) !== id) continue;
    players.push(player);
    const captions = await download(tracksOf(player));
    if (captions) return { players, captions };
  }
  return { players };
}

/** Finds the player data in its script's source, since the page's variables are out of an extension's reach. */
function pagePlayer(): Player | undefined {
  for (const { textContent } of document.scripts) {
    const start = /ytInitialPlayerResponse"?\]?\s*=\s*(?=\{)/.exec(textContent);
    if (start) return parseJson(leadingObject(textContent.slice(start.index + start[0].length)));
  }
  return undefined;
}

function leadingObject(source: string): string | undefined {
  let depth = 0;
  for (const token of source.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    if (token[0] === "{") depth++;
    if (token[0] === "}" && --depth === 0) return source.slice(0, token.index + 1);
  }
  return undefined;
}

function appPlayer(videoId: string, client: object): Promise<Player | undefined> {
  return requestJson(`${location.origin}${rules.playerPath}`, {
    method: "POST",
    // The apps do not sign in with cookies, and YouTube refuses an app's request that has them.
    credentials: "omit",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ videoId, context: { client } }),
  });
}

function tracksOf(player: Player): Track[] {
  return player.captions?.playerCaptionsTracklistRenderer?.captionTracks ?? [];
}

/** Orders tracks as the rules say, best first. */
function ranked(tracks: Track[]): Track[] {
  const base = (code: string): string => code.toLowerCase().split("-")[0] ?? "";
  const spoken = tracks.find((track) => track.kind === "asr")?.languageCode ?? [];
  const named: Record<string, string | readonly string[]> = { user: navigator.languages, spoken };
  const languages = rules.captions.languages.flatMap((wanted) => named[wanted] ?? wanted).map(base);
  const { kinds } = rules.captions;
  const rank = (track: Track): number => {
    const place = languages.indexOf(base(track.languageCode));
    return (
      (place < 0 ? languages.length : place) * kinds.length +
      kinds.indexOf(track.kind === "asr" ? "automatic" : "manual")
    );
  };
  return tracks.toSorted((a, b) => rank(a) - rank(b));
}

async function download(tracks: Track[]): Promise<Captions | undefined> {
  for (const track of ranked(tracks).slice(0, rules.captions.tracksTried)) {
    const url = new URL(track.baseUrl, location.href);
    url.searchParams.set("fmt", rules.captions.format);
    const cues = parseCues((await requestText(url.href)) ?? "").filter((cue) => cue.text);
    if (cues.length > 0) return { cues, language: track.languageCode, automatic: track.kind === "asr" };
  }
  return undefined;
}

/** Reads json3, or either XML format: <text start="seconds"> or <p t="milliseconds">. */
function parseCues(body: string): Cue[] {
  const events = parseJson<{ events?: { tStartMs?: number; segs?: { utf8?: string }[] }[] }>(body)?.events;
  if (events) {
    return events.map(({ tStartMs, segs = [] }) => ({
      startMs: tStartMs,
      text: tidy(segs.map((seg) => seg.utf8).join("")),
    }));
  }
  return all(new DOMParser().parseFromString(body, "text/xml"), "text[start], p[t]").map((cue) => ({
    startMs: Math.round(Number(cue.getAttribute("t") ?? Number(cue.getAttribute("start")) * 1000)) || 0,
    // The older format holds HTML, so its entities are escaped twice.
    text: cue.matches("text") ? text(parseHtml(cue.textContent).body) : tidy(cue.textContent),
  }));
}

function panelCaptions(): Captions | undefined {
  const cues = all(document, SEGMENT).map((segment) => {
    const clock = text(one(segment, ".segment-timestamp", ".ytwTranscriptSegmentViewModelTimestamp"));
    const seconds = clock.split(/[:.]/).reduce((total, part) => total * 60 + (Number(part) || 0), 0);
    return {
      startMs: seconds * 1000,
      text: text(one(segment, ".segment-text", 'span[role="text"]', ".ytAttributedStringHost")),
    };
  });
  // The page may hold the panel twice.
  const distinct = [...new Map(cues.map((cue) => [`${cue.startMs} ${cue.text}`, cue])).values()].filter(
    (cue) => cue.text,
  );
  return distinct.length > 0 ? { cues: distinct } : undefined;
}

const EMPTY_CAPTIONS = "there is no transcript: YouTube lists captions for this video but did not send them";

function whyNoCaptions(players: Player[]): string {
  if (players.some((player) => tracksOf(player).length > 0)) return EMPTY_CAPTIONS;
  const { status = "OK", reason = status } = players[0]?.playabilityStatus ?? {};
  return `there is no transcript: ${status === "OK" ? "this video has no captions" : `YouTube says "${reason}"`}`;
}

/** Explains player data that has no details at all. */
function refusal(player: Player | undefined): Reading | undefined {
  const { status, reason = "" } = player?.playabilityStatus ?? {};
  if (!status) return undefined;
  return status === "LOGIN_REQUIRED" ? { ...loginWall(), reason } : missing(reason);
}
