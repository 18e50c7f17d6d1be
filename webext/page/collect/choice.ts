// Picks the list that the caller means.
import type { CollectFieldJson } from "../../../bridge/wire/gen/tabwire/v1/collect_pb.ts";
import { precedes } from "../../../extractors/dom.ts";
import { closest, encloses } from "../dom.ts";
import { GRID, ROW } from "../grid.ts";
import { isSelector } from "../locate.ts";
import { Refusal } from "../refusal.ts";
import { hold, type LocalTarget, matchesOf } from "../target.ts";
import { firstMatch } from "./cells.ts";
import { Items } from "./items.ts";
import { kindOf } from "./likeness.ts";
import { commonRoot, type Found, findListings, isInMargin, rate } from "./lists.ts";
import { Table } from "./table.ts";

/** A list with this share of the best one's score could be the one that is meant. */
const LIKELY = 0.3;

/** The list, and then the others that are about as likely. */
export function chooseList(target: LocalTarget | null, fields: CollectFieldJson[]): Found[] {
  const selectors = fields.flatMap(({ css }) => css || []);
  const invalid = selectors.find((css) => !isSelector(css));
  if (invalid) throw new Refusal("bad_input", `--field: ${invalid} is not a valid CSS selector.`, { final: true });
  const all = target ? aimedAt(target) : findListings(document.body, 2).filter(({ listing }) => !isInMargin(listing));
  if (all.length === 0) {
    const advice = "Wait for it to load, or name it: `collect TARGET`, with the list or a CSS selector of its rows.";
    throw new Refusal(
      "not_found",
      target ? "holds no rows." : `The page shows no table or repeated items outside its menus. ${advice}`,
    );
  }
  const matched = ({ listing, rows }: Found): number => {
    const parts = rows.slice(0, 50).flatMap((row) => listing.parts(row));
    return selectors.filter((css) => firstMatch(parts, css)).length;
  };
  const counts = all.map((found) => (selectors.length > 0 ? matched(found) : 1));
  const fitting = all.filter((_, at) => counts[at] === Math.max(1, ...counts));
  const [best] = fitting;
  if (!best)
    throw new Refusal("not_found", "No --field matches anything within a row. Each selector starts from the row.");
  if (best.listing instanceof Items) best.listing.learn();
  return fitting.filter(({ score }) => score >= best.score * LIKELY).slice(0, 4);
}

/** The target may be the list, its rows, something around it, a part of it, or its heading. */
function aimedAt(target: LocalTarget): Found[] {
  const { elements } = matchesOf(target);
  const css = target.css ?? target.plain;
  const [first] = elements;
  const areLists = elements.every((element) => element.matches(`${GRID}, ul, ol`));
  if (first && css && elements.length > 1 && !areLists && isSelector(css) && first.matches(css)) {
    const grid = closest(first, GRID);
    const table = grid && first.matches(ROW) ? rate(new Table(grid)) : undefined;
    const isWhole =
      table?.rows.every((row) => row.matches(css)) && elements.every((row) => closest(row, GRID) === grid);
    return [
      table && isWhole ? table : rate(new Items(commonRoot(elements), { groups: [], kind: kindOf(elements), css })),
    ];
  }
  const element = hold(target);
  if (element.matches(GRID)) return [rate(new Table(element))];
  const inside = findListings(element, 2);
  const onPage = findListings(document.body, 2);
  const around = onPage.find(({ rows }) => rows.some((row) => encloses(row, element)));
  if (inside.length > 0 && !(around?.rows.includes(element) && !element.querySelector(`${GRID}, ul, ol`)))
    return inside;
  if (around) return [around];
  const grid = closest(element, GRID);
  if (grid) return [rate(new Table(grid))];
  if (!element.matches("h1, h2, h3, h4, h5, h6, [role=heading], legend, summary")) return findListings(element, 1);
  const below = onPage.filter(({ rows }) => rows[0] && precedes(element, rows[0]));
  return below.sort((a, b) => (precedes(a.listing.root, b.listing.root) ? -1 : 1)).slice(0, 1);
}
