/** Path words for what a link does to its owner's account. */
const ACCOUNT_ACTION =
  /[/_.-](confirm(ation)?|verify|verification|validate|activate|activation|reset|recover|magic(-?link)?|invit(e|es|ation|ations)|accept|approve|redeem|claim|unsubscribe|opt-?(in|out)|callback|one-?time|once|otp|secret|burn|unlock)(?=[/_.-]|$)/i;
const TICKET_NAME =
  /^(t|k|c|key|code|oobcode|otp|nonce|ticket|secret|hash|sig|signature|auth|jwt|samlart|invite|invitation)$|token|(confirm|verif|activat|reset|login|magic|auth)\w*(code|key|id|link)$/i;
const SHORTEST_TICKET = 6;
const SIGN_IN = /\/(auth|log-?in|sign-?in|sso|session)s?\//i;
/** A long path segment that looks generated. */
const RANDOM_SEGMENT = /\/(?=[^/]*\d)[\w.~=-]{20,}(\/|$)/;

/**
 * Whether a request might use the address up, as with a link that confirms an email address or signs its owner in.
 * Such an address is requested once, so a wrong yes costs little.
 */
export function mayBeSingleUse(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { pathname, searchParams } = new URL(url);
  const parameters = [...searchParams].filter(([, value]) => value !== "");
  const action = ACCOUNT_ACTION.exec(pathname);
  if (action && (parameters.length > 0 || /\/./.test(pathname.slice(action.index + action[0].length)))) return true;
  if (SIGN_IN.test(pathname) && RANDOM_SEGMENT.test(pathname)) return true;
  return parameters.some(([name, value]) => TICKET_NAME.test(name) && value.length >= SHORTEST_TICKET);
}
