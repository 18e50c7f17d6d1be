// How calls and results look in Pi's terminal: one line each, until the user expands them.
import type { AgentToolResult, Theme, ToolRenderResultOptions } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import { oneLine, printable, seconds } from "./text.ts";

/** What a result says about itself, for display only. */
export interface Details {
  url?: string;
  httpStatus?: number;
  route?: string;
  engine?: string;
  results?: number;
  pages?: number;
  failed?: number;
  /** The size of the content, without the header and the notes around it. */
  chars?: number;
  /** The size of the page, where the result is a part or a summary of it. */
  originalChars?: number;
  model?: string;
  summaryError?: string;
  elapsedMs?: number;
}

function line(text: string): Component {
  return { render: (width) => [truncateToWidth(text, width, "…")], invalidate: () => undefined };
}

/** Shows the subject of the call, such as its URL or query, and then its options. Arguments may still be arriving. */
export function renderCall(name: string, input: object | undefined, theme: Theme): Component {
  const subject: string[] = [];
  const options: string[] = [];
  for (const [key, value] of Object.entries(input ?? {})) {
    if (["query", "url", "urls", "args", "action", "target"].includes(key)) subject.push(...[value].flat().map(String));
    else options.push(value === true ? key : `${key}=${JSON.stringify(value)}`);
  }
  const parts = [
    theme.fg("toolTitle", theme.bold(name)),
    theme.fg("accent", oneLine(subject.join(" "))),
    theme.fg("dim", oneLine(options.join(" "))),
  ];
  return line(parts.join(" "));
}

export function renderResult(
  result: AgentToolResult<Details | undefined>,
  { expanded, isPartial }: ToolRenderResultOptions,
  theme: Theme,
  { isError }: { isError: boolean },
): Component {
  const text = printable(result.content.map((part) => (part.type === "text" ? part.text : "")).join(""));
  if (isPartial) return line(theme.fg("warning", `… ${oneLine(text)}`));
  if (isError) {
    if (expanded) return new Text(theme.fg("error", text), 0, 0);
    return line(theme.fg("error", `✗ ${oneLine(text.replace(/^\w+ failed \(\w+\): /, ""))}`));
  }
  const pictures = result.content.filter((part) => part.type === "image").length;
  const details = result.details ?? {};
  const summary = theme.fg(details.summaryError ? "warning" : "muted", `→ ${oneLine(facts(text, pictures, details))}`);
  return expanded ? new Text(`${summary}\n${theme.fg("toolOutput", text)}`, 0, 0) : line(summary);
}

const SHORT_TEXT = 60;

function facts(text: string, pictures: number, details: Details): string {
  const { url = "", httpStatus, route, engine, results, originalChars = 0, model, summaryError, elapsedMs } = details;
  const count = (amount: number): string => amount.toLocaleString("en-US");
  const { chars = [...text].length, pages, failed } = details;
  let size = `${model || originalChars > chars ? `${count(originalChars)}→` : ""}${count(chars)} chars`;
  if (results !== undefined) size = `${results} ${results === 1 ? "result" : "results"}`;
  else if (text.length <= SHORT_TEXT && !model) size = text;
  return [
    summaryError && "summary failed",
    pages && `${pages} ${pages === 1 ? "page" : "pages"}`,
    failed && `${failed} failed`,
    size,
    pictures > 0 && (pictures === 1 ? "image" : `${pictures} images`),
    model ?? engine,
    elapsedMs !== undefined && seconds(elapsedMs),
    URL.canParse(url) && new URL(url).host,
    httpStatus && `HTTP ${httpStatus}`,
    route,
  ]
    .filter(Boolean)
    .join(" · ");
}
