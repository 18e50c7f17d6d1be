/** Requests that an extractor makes from inside the page, to the site's own API. A failure gives nothing. */

const TIMEOUT_MS = 6000;

export async function request(url: string, init?: RequestInit): Promise<Response | undefined> {
  const reply = await fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => undefined);
  return reply?.ok ? reply : undefined;
}

export async function requestText(url: string, init?: RequestInit): Promise<string | undefined> {
  return (await request(url, init))?.text().catch(() => undefined);
}

export async function requestJson<Shape>(url: string, init?: RequestInit): Promise<Shape | undefined> {
  return parseJson<Shape>(await requestText(url, init));
}

export function parseJson<Shape>(source: string | undefined): Shape | undefined {
  try {
    return JSON.parse(source ?? "") as Shape;
  } catch {
    return undefined;
  }
}
