/** Shortens a log's text, and says how long it was. */
export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}… [${text.length} characters]` : text;
}
