// Keeps a page in one of our tabs from holding up the read or disturbing the user.
// A hidden tab of Firefox waits for the answer to a dialog, and a download opens a panel.

type Header = chrome.webRequest.HttpHeader;

/** All that a page may do, less dialogs, popups and downloads. */
const SANDBOX = [
  "sandbox allow-scripts allow-same-origin allow-forms",
  "allow-top-navigation allow-storage-access-by-user-activation",
].join(" ");

function valueIn(headers: Header[], wanted: string): string {
  return headers.find(({ name }) => name.toLowerCase() === wanted)?.value?.trim() ?? "";
}

export function isPage(headers: Header[]): boolean {
  const isHtml = /^(text\/html|application\/xhtml\+xml|$)/i.test(valueIn(headers, "content-type"));
  return isHtml && /^(inline|filename|$)/i.test(valueIn(headers, "content-disposition"));
}

/** Firefox caches the headers as we leave them, so the page is not stored. A sandbox rules out an opener policy. */
export function headersOfQuietPage(headers: Header[]): Header[] {
  return [
    ...headers.filter(({ name }) => !/^(cache-control|cross-origin-opener-policy)$/i.test(name)),
    { name: "Cache-Control", value: "no-store" },
    { name: "Content-Security-Policy", value: SANDBOX },
  ];
}
