// What tells this Chrome profile from the user's others.
import type { ExtensionHelloJson } from "../../../bridge/wire/gen/tabwire/v1/envelope_pb.ts";
import { settings } from "../../state/settings.ts";
import { abilities, isFirefox } from "../browser/abilities.ts";

interface BrandedNavigator {
  userAgentData?: { brands: { brand: string }[] };
}

export async function describeProfile(): Promise<ExtensionHelloJson> {
  const stored = await chrome.storage.local.get<{ profileId?: string }>("profileId");
  const profileId = stored.profileId ?? crypto.randomUUID();
  if (!stored.profileId) await chrome.storage.local.set({ profileId });
  // Connect even if the settings are unreadable, because the error reaches the user through the host.
  const { label, stopped } = (await settings.get().catch(() => undefined)) ?? {};
  return { profileId, label, stopped, browser: isFirefox() ? "Firefox" : brand(), abilities: abilities() };
}

/** Every browser lists "Chromium" and a deliberately garbled brand beside its own. */
function brand(): string {
  const brands = (navigator as BrandedNavigator).userAgentData?.brands ?? [];
  return brands.find(({ brand }) => !/^Chromium$|^Not.A.Brand$/i.test(brand.trim()))?.brand ?? "Chromium";
}
