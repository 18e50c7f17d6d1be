// chrome.runtime, chrome.notifications and chrome.declarativeNetRequest, which each differ in a detail.
import { browser, OwnEvent, overlay } from "./native.ts";

export function runtime(): typeof chrome.runtime {
  const members = {
    lastError: undefined as chrome.runtime.LastError | undefined,
    /** Firefox leaves the reason for a disconnection on the port. */
    connectNative(name: string): chrome.runtime.Port {
      const port = browser.runtime.connectNative(name);
      port.onDisconnect.addListener(() => {
        const message = (port as { error?: Error }).error?.message;
        members.lastError = { message: message?.replace(/^No such native application (.*)/, "$1 was not found") };
      });
      return port;
    },
  };
  return overlay(browser.runtime, members);
}

/** A notification has no buttons. A click on it opens the window that has them. */
export function notifications(): typeof chrome.notifications {
  return overlay(browser.notifications, {
    onButtonClicked: new OwnEvent(),
    create: (id: string, { type, iconUrl, title, message }: chrome.notifications.NotificationCreateOptions) =>
      browser.notifications.create(id, { type, iconUrl, title, message: `${message} Click to answer.` }),
  });
}

/** The host name in our own origin is made up for each profile, and is not the add-on's id. */
export function declarativeNetRequest(): typeof chrome.declarativeNetRequest {
  const updateSessionRules = (update: chrome.declarativeNetRequest.UpdateRuleOptions): Promise<void> => {
    const addRules = update.addRules?.map(({ condition, ...rule }) => {
      const initiatorDomains = condition.initiatorDomains?.map((domain) =>
        domain === browser.runtime.id ? location.hostname : domain,
      );
      return { ...rule, condition: { ...condition, initiatorDomains } };
    });
    return browser.declarativeNetRequest.updateSessionRules({ ...update, addRules });
  };
  return overlay(browser.declarativeNetRequest, { updateSessionRules });
}
