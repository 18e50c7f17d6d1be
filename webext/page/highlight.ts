const SHOWN_MS = 5000;

/** Outlines the element for a moment. An animation leaves the page's own markup and styles as they are. */
export function highlight(element: Element): void {
  const outline = { outline: "3px solid #e5322d", outlineOffset: "2px" };
  element.animate([outline, outline], SHOWN_MS);
}
