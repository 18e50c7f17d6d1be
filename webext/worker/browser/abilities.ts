// Which browser this is, and what the extension can do in it.
import { Fault } from "../../../bridge/wire/fault.ts";

/** "read" is the fetch and tab routes. "act" is every step in a driven tab. */
export type Ability = "read" | "act";

export function isFirefox(): boolean {
  return location.protocol === "moz-extension:";
}

/** What messages call the browser. */
export function browserName(): string {
  return isFirefox() ? "Firefox" : "Chrome";
}

export function abilities(): Ability[] {
  return isFirefox() ? ["read"] : ["read", "act"];
}

/** The host refuses first, and names the way out. */
export function requireAbility(ability: Ability): void {
  if (!abilities().includes(ability)) throw new Fault("unsupported", `tabwire cannot ${ability} in ${browserName()}`);
}

/** Firefox lets the user take the sites away, and then hides the requests by which the gate tells a signed-in page. */
export async function requireSightOfRequests(): Promise<void> {
  if (!isFirefox() || (await chrome.permissions.contains({ origins: ["<all_urls>"] }))) return;
  throw new Fault(
    "denied",
    'tabwire reads nothing in Firefox without "Access your data for all websites"; ask the user to turn that on under its Permissions in about:addons',
  );
}

/** Whether our own fetch carries the passwords of HTTP authentication that tabs send. */
export function fetchHasPasswords(): boolean {
  return !isFirefox();
}
