// Builds the declarativeNetRequest rules of the loopback fence.
import { hostsOf } from "../../policy/places.ts";

export type Rule = Omit<chrome.declarativeNetRequest.Rule, "id">;

export type Condition = chrome.declarativeNetRequest.RuleCondition;

const ORIGIN = "^[a-z]+://([^/]*@)?";

/** The same hosts as isLoopback. Chrome accepts only short expressions, and matches them against the normalised URL. */
const LOOPBACK_HOSTS = [
  String.raw`([^/]*\.)?localhost\.*[:/]`,
  String.raw`(127\.[\d.]+|0\.0\.0\.0)[:/]`,
  String.raw`\[::(1?\]|ffff:(7f..:|0:0\]))`,
];

/** Rules that block every request to loopback. */
export function blocks(where: Condition): Rule[] {
  return LOOPBACK_HOSTS.map((host) => ({
    action: { type: "block" },
    condition: { ...where, regexFilter: ORIGIN + host },
  }));
}

/** Rules that open one place, and outrank those that block. */
export function allows(where: Condition, place: string): Rule[] {
  const port = /:\d+$/.exec(place)?.[0];
  // A URL leaves out its scheme's usual port, and a grant may be for a host with all its ports.
  const ends = !port ? ["^"] : port === ":80" || port === ":443" ? [`${port}/`, "/"] : [`${port}/`];
  return hostsOf(place)
    .flatMap((host) => ends.map((end) => `||${host}${end}`))
    .map((urlFilter) => ({
      priority: 2,
      action: { type: "allow" },
      condition: { ...where, urlFilter },
    }));
}
