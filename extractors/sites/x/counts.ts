import { all, attribute, integer, one, property, text } from "../../dom.ts";
import { isPermalink, type Parts } from "./markup.ts";

/** How each count is marked: its button's test id or action, its icon, and its kind in the microdata. */
const MARKS = {
  replies: { buttons: ["reply"], icon: "reply", kinds: ["ReplyAction", "CommentAction"] },
  reposts: { buttons: ["retweet", "unretweet"], icon: "retweet", kinds: ["ShareAction"] },
  likes: { buttons: ["like", "unlike"], icon: "heart", kinds: ["LikeAction"] },
  views: { buttons: [], icon: "bar-chart", kinds: ["ViewAction"] },
};
type Name = keyof typeof MARKS;

/** A number where the page has the exact one, and otherwise X's own rounding, such as "32K". */
type Count = number | string | undefined;

export function counts(parts: Parts): Record<Name, Count> {
  const views = integer(attribute(parts('a[href$="/analytics"][aria-label]')[0], "aria-label"));
  return {
    replies: count(parts, "replies"),
    reposts: count(parts, "reposts"),
    likes: count(parts, "likes"),
    views: views ?? count(parts, "views") ?? viewsBesideTime(parts),
  };
}

/** Names the counts that none of the posts shows a place for. A button with no number is no gap: X leaves zero out. */
export function lostCounts(posts: Parts[]): string[] {
  if (posts.every((parts) => Object.values(counts(parts)).every((value) => value === undefined))) return ["the counts"];
  return (["replies", "reposts", "likes"] as const)
    .filter((name) => posts.every((parts) => count(parts, name) === undefined && !control(parts, name)))
    .map((name) => `the number of ${name}`);
}

function count(parts: Parts, name: Name): Count {
  const counter = parts('[itemprop="interactionStatistic"]').find((item) =>
    MARKS[name].kinds.some((kind) => one(item, `[content$="${kind}"], [href$="${kind}"]`)),
  );
  const button = control(parts, name);
  return (
    integer(property(one(counter, '[itemprop="userInteractionCount"]'))) ??
    integer(attribute(button, "aria-label")) ??
    shown(text(one(button, "[data-animated-count-visual]") ?? button))
  );
}

function control(parts: Parts, name: Name): Element | undefined {
  const { buttons, icon } = MARKS[name];
  const [marked] = buttons.flatMap((mark) => parts(`[data-testid="${mark}"], [data-engagement-action="${mark}"]`));
  if (marked) return marked;
  // The number is inside the icon's button or beside it. The same icon outside a button marks a repost.
  const button = parts(`:is(a, button):has([data-icon^="icon-${icon}"])`).at(-1);
  const around = button?.parentElement;
  return around && all(around, "svg").length === 1 ? around : button;
}

/** On a post's own page, a second link to it follows the time, and holds a number and a word. */
function viewsBesideTime(parts: Parts): Count {
  const link = parts("a")
    .filter(isPermalink)
    .slice(1)
    .find((each) => each.children.length === 2);
  const numbers = [...(link?.children ?? [])].map((part) => text(part)).filter((label) => /\p{Nd}/u.test(label));
  return numbers.length === 1 ? shown(numbers[0] ?? "") : undefined;
}

function shown(label: string): Count {
  if (!/^\p{Nd}/u.test(label)) return undefined;
  return /\p{L}/u.test(label) ? label : integer(label);
}
