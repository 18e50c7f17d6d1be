// Waiting for the page to draw.

/** Resolves after the next frame, or soon anyway: a frame that is out of sight paints nothing. */
export function nextFrame(timeoutMs = 50): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, timeoutMs);
  });
}
