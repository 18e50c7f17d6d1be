// Filters for chrome.webRequest.

export const WEB_URLS = ["http://*/*", "https://*/*"];

/** Requests from no tab (Chrome's TAB_ID_NONE), which include the worker's own fetches. */
export const TABLESS_FETCHES: chrome.webRequest.RequestFilter = {
  urls: WEB_URLS,
  tabId: -1,
  types: ["xmlhttprequest"],
};
