// What the browser recorded of this document's own load.

export function loadEntry(): PerformanceNavigationTiming | undefined {
  return performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
}

/** Whether nobody has clicked or typed in the page, and no script has taken it to another address. */
export function isAsLoaded(): boolean {
  const withoutFragment = (url = ""): string => url.replace(/#.*/s, "");
  return (
    !navigator.userActivation.hasBeenActive && withoutFragment(loadEntry()?.name) === withoutFragment(location.href)
  );
}
