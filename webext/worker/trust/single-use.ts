import marks from "../../../bridge/policy/single-use.json" with { type: "json" };

const PATH_WORD = new RegExp(marks.pathWord, "i");
const PARAMETER = new RegExp(marks.parameter, "i");
const RANDOM = new RegExp(marks.random, "i");

/**
 * Whether a request might use the address up, as with a link that confirms an email address or signs its owner in.
 * Such an address is requested once. A wrong yes costs only the faster route.
 */
export function mayBeSingleUse(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { pathname, searchParams } = new URL(url);
  const words = PATH_WORD.exec(pathname);
  const parameters = [...searchParams].filter(([, value]) => value !== "");
  if (words && (parameters.length > 0 || /\/./.test(pathname.slice(words.index + words[0].length - 1)))) return true;
  return parameters.some(([name, value]) => PARAMETER.test(name) && RANDOM.test(value));
}
