import type { Site } from "./site.ts";
import { amazon } from "./sites/amazon.ts";
import { discourse } from "./sites/discourse.ts";
import { github } from "./sites/github.ts";
import { hackernews } from "./sites/hackernews.ts";
import { reddit } from "./sites/reddit.ts";
import { scholar } from "./sites/scholar.ts";
import { stackexchange } from "./sites/stackexchange.ts";
import { x } from "./sites/x.ts";
import { youtube } from "./sites/youtube.ts";

const SITES: Site[] = [amazon, discourse, github, hackernews, reddit, scholar, stackexchange, x, youtube];

/** Returns the site that the URL belongs to. A known host comes before software that is only guessed from the path. */
export function siteOf(url: URL): Site | undefined {
  const owners = SITES.filter((site) => site.owns(url));
  return (
    owners.find((site) => site.claims(url) && !site.recognises) ?? owners.find((site) => site.claims(url)) ?? owners[0]
  );
}
