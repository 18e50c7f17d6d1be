// Gives Firefox's network errors the names that Chrome has for them.

export const ABORTED = "net::ERR_ABORTED";

/** Firefox's name in webRequest, its number in webNavigation, and Chrome's name. */
const ERRORS: [string, number, string][] = [
  ["NS_ERROR_ABORT", 0x80004004, "BLOCKED_BY_CLIENT"],
  ["NS_BINDING_ABORTED", 0x804b0002, "ABORTED"],
  ["NS_BINDING_RETARGETED", 0x804b0004, "ABORTED"],
  ["NS_BINDING_CANCELLED_OLD_LOAD", 0x804b0027, "ABORTED"],
  ["NS_ERROR_NO_CONTENT", 0x804b0011, "ABORTED"],
  ["NS_ERROR_CONNECTION_REFUSED", 0x804b000d, "CONNECTION_REFUSED"],
  ["NS_ERROR_NET_TIMEOUT", 0x804b000e, "TIMED_OUT"],
  ["NS_ERROR_OFFLINE", 0x804b0010, "INTERNET_DISCONNECTED"],
  ["NS_ERROR_UNKNOWN_PROTOCOL", 0x804b0012, "UNKNOWN_URL_SCHEME"],
  ["NS_ERROR_PORT_ACCESS_NOT_ALLOWED", 0x804b0013, "UNSAFE_PORT"],
  ["NS_ERROR_NET_RESET", 0x804b0014, "CONNECTION_RESET"],
  ["NS_ERROR_INVALID_CONTENT_ENCODING", 0x804b001b, "CONTENT_DECODING_FAILED"],
  ["NS_ERROR_UNKNOWN_HOST", 0x804b001e, "NAME_NOT_RESOLVED"],
  ["NS_ERROR_REDIRECT_LOOP", 0x804b001f, "TOO_MANY_REDIRECTS"],
  ["NS_ERROR_UNKNOWN_PROXY_HOST", 0x804b002a, "PROXY_CONNECTION_FAILED"],
  ["NS_ERROR_NET_INTERRUPT", 0x804b0047, "CONNECTION_CLOSED"],
  ["NS_ERROR_PROXY_CONNECTION_REFUSED", 0x804b0048, "PROXY_CONNECTION_FAILED"],
  ["NS_ERROR_NET_PARTIAL_TRANSFER", 0x804b004c, "CONTENT_LENGTH_MISMATCH"],
  ["NS_ERROR_DOM_BAD_URI", 0x805303f4, "UNSAFE_REDIRECT"],
];

export function chromeError(error: string): string {
  const code = Number(/^Error code (\d+)$/.exec(error)?.[1]);
  const known = ERRORS.find(([name, number]) => name === error || number === code);
  if (known) return `net::ERR_${known[2]}`;
  if (code) return code >>> 16 === 0x805a ? tlsError(code) : `net::ERR_FAILED 0x${code.toString(16)}`;
  if (error.startsWith("NS_")) return error;
  // A failure of TLS comes as a sentence in the user's language.
  return /\bSSL\b/.test(error) ? "net::ERR_SSL_PROTOCOL_ERROR" : "net::ERR_CERT_INVALID";
}

/** The errors of the handshake are numbered down from 0x3000, and one of them is about the certificate's name. */
function tlsError(code: number): string {
  const isOfHandshake = (code & 0xff00) === 0x2f00 && code !== 0x805a2ff4;
  return isOfHandshake ? "net::ERR_SSL_PROTOCOL_ERROR" : "net::ERR_CERT_INVALID";
}
