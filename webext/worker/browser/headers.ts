/** The response headers that the host reads. No others leave the browser. */
const SHARED = new Set([
  "cf-mitigated",
  "content-disposition",
  "content-encoding",
  "content-length",
  "content-range",
  "content-type",
  "location",
  "retry-after",
  "vary",
  "www-authenticate",
  "x-amzn-waf-action",
]);

export function sharedHeaders(headers: { name: string; value?: string }[] = []): Record<string, string> {
  const pairs = headers.map(({ name, value = "" }): [string, string] => [name.toLowerCase(), value]);
  return Object.fromEntries(pairs.filter(([name]) => SHARED.has(name)));
}
