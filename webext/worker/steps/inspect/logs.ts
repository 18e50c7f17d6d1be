// Access checks shared by the steps that show logs.
import type { Step } from "../step.ts";

/** Passes the gate for the page in the tab, if there is one. It works while a dialog blocks the page. */
export async function admitPage(step: Step): Promise<URL | undefined> {
  const { url = "about:blank" } = await chrome.tabs.get(step.tab.chromeId);
  if (url === "about:blank" || url === "") return undefined;
  await step.admit(url);
  return new URL(url);
}

/** A log spans navigations and frames, so this keeps only the entries whose pages may all be read. */
export async function readable<T>(
  step: Step,
  entries: T[],
  pagesOf: (entry: T) => string[],
  right = step.right,
): Promise<T[]> {
  const pages = [...new Set(entries.flatMap(pagesOf))];
  const verdicts = await Promise.all(pages.map((page) => step.permits(page, right)));
  const open = new Set(pages.filter((_, index) => verdicts[index]));
  return entries.filter((entry) => pagesOf(entry).every((page) => open.has(page)));
}

export function omissions(dropped: number, withheld: number): string[] {
  return [
    dropped > 0 ? `Older entries that were dropped: ${dropped}.` : "",
    withheld > 0 ? `Entries from pages that this session has no access to: ${withheld}.` : "",
  ].filter(Boolean);
}
