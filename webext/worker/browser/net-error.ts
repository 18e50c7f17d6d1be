// Turns Chrome's network errors and a server's error statuses into messages that say what to do next.
import { Fault, type FaultCode } from "../../../bridge/wire/fault.ts";

const EXPLANATIONS: [RegExp, FaultCode, string][] = [
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION|DNS/, "network", "the host name was not found; check its spelling"],
  [/INTERNET_DISCONNECTED/, "network", "this computer is offline"],
  [/CONNECTION_REFUSED/, "network", "the connection was refused; check that the server is running on that port"],
  [/CERT/, "network", "its TLS certificate is not trusted; if you trust the site, accept it once in the browser"],
  [/SSL/, "network", "the TLS handshake failed; if the server speaks plain HTTP, use http://"],
  [/TOO_MANY_REDIRECTS/, "network", "it redirects in a loop; the site may need a sign-in or its cookies cleared"],
  [/TIMED_OUT/, "timeout", "the server did not answer in time; try again later"],
  [/UNSAFE_PORT/, "network", "browsers refuse to use that port; serve it on another"],
  [/BLOCKED_BY/, "blocked", "an extension or a policy in the browser blocks it"],
  [/PROXY|TUNNEL/, "network", "the browser's proxy did not connect"],
  [/UNSAFE_REDIRECT|UNKNOWN_URL_SCHEME/, "denied", "it redirects to something other than a web page"],
];

export function netFault(url: string, error: string): Fault {
  const name = error.replace("net::", "");
  const [, code = "network", words = "the connection failed; check the address, or try again"] =
    EXPLANATIONS.find(([pattern]) => pattern.test(name)) ?? [];
  return new Fault(code, `could not load ${url}: ${words} (${name})`);
}

export function statusFault(url: string, status: number, advice = ""): Fault {
  const message = `${url} answered HTTP ${status}. ${advice}`.trimEnd();
  return new Fault(status === 401 ? "login_required" : "http_status", message);
}

/** Whether a response came, and its body was shorter than it said. */
export function isCutShort(error: string): boolean {
  return /CONTENT_LENGTH_MISMATCH|INCOMPLETE_CHUNKED/.test(error);
}

/** Whether the error, once a body has begun, means that it did not come to its end. */
export function brokeOff(error: string): boolean {
  return isCutShort(error) || /CONTENT_DECODING|CONNECTION_|PROTOCOL_ERROR/.test(error);
}
