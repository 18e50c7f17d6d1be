// Keeps files out of the user's Downloads.

/** Stops a download, and removes what has come of it. */
export async function discardDownload(id: number): Promise<void> {
  await chrome.downloads.cancel(id).catch(() => undefined);
  await chrome.downloads.removeFile(id).catch(() => undefined);
  await chrome.downloads.erase({ id });
}
