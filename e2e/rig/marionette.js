// The few DevTools commands that the rig uses, carried out with Firefox's own privileges.
// A target, and a session, is the id of a <browser> element.

// biome-ignore lint/correctness/noUnusedVariables: marionette.go appends the call.
async function devTools(addOnId, chromeOrigin, session, method, params) {
  const addOn = WebExtensionPolicy.getByID(addOnId);
  const origin = addOn?.getURL("").slice(0, -1);
  const main = Services.wm.getMostRecentWindow("navigator:browser");
  const views = [...(addOn?.extension.views ?? [])].filter(({ viewType }) => viewType !== "tab");
  const tabs = [...Services.wm.getEnumerator("navigator:browser")].flatMap(({ gBrowser }) => gBrowser.browsers);
  const all = [...tabs, ...views.map(({ xulBrowser }) => xulBrowser)].filter((each) => each?.browsingContext);
  const find = (id) => {
    const found = all.find(({ browserId }) => String(browserId) === id);
    if (!found) throw new Error(`there is no target ${id}`);
    return found;
  };
  const describe = (browser) => ({
    targetId: String(browser.browserId),
    type: views.some((view) => view.xulBrowser === browser && view.viewType === "background")
      ? "service_worker"
      : "page",
    url: browser.currentURI.spec.replace(origin, chromeOrigin),
  });
  const evaluate = async (expression) => {
    const actor = find(session).browsingContext.currentWindowGlobal.getActor("MarionetteCommands");
    const script = `const globalThis = window; return (async () => JSON.stringify(await (${expression})) ?? "null")()`;
    return JSON.parse(await actor.executeScript(script, [], { timeout: 60_000 }));
  };

  switch (method) {
    case "Firefox.trust":
      Cc["@mozilla.org/security/x509certdb;1"]
        .getService(Ci.nsIX509CertDB)
        .addCertFromBase64(params.certificate, "C,,");
      return {};
    case "Target.getTargets":
      return { targetInfos: all.map(describe) };
    case "Target.getTargetInfo":
      return describe(find(params.targetId));
    case "Target.attachToTarget":
      return { sessionId: describe(find(params.targetId)).targetId };
    case "Target.detachFromTarget":
      return {};
    case "Target.createTarget": {
      const tab = main.gBrowser.addTrustedTab(params.url.replace(chromeOrigin, origin));
      main.gBrowser.selectedTab = tab;
      return describe(tab.linkedBrowser);
    }
    case "Target.closeTarget": {
      const browser = find(params.targetId);
      const owner = browser.getTabBrowser();
      const tab = owner?.getTabForBrowser(browser);
      if (tab) owner.removeTab(tab);
      else browser.closest("panel").hidePopup();
      return {};
    }
    case "Runtime.evaluate":
      return { result: { value: await evaluate(params.expression) } };
    case "Input.dispatchMouseEvent":
      if (params.type === "mouseReleased")
        await evaluate(
          `[document.elementFromPoint(${params.x}, ${params.y})].forEach((each) => (each.focus(), each.click()))`,
        );
      return {};
    case "Input.insertText":
      await evaluate(`document.execCommand("insertText", false, ${JSON.stringify(params.text)})`);
      return {};
    case "Input.dispatchKeyEvent":
      if (params.key !== "Enter") throw new Error(`${params.key} cannot be pressed in Firefox`);
      if (params.type === "keyDown") await evaluate("document.activeElement.form?.requestSubmit()");
      return {};
    case "Page.captureScreenshot": {
      const picture = await find(session).browsingContext.currentWindowGlobal.drawSnapshot(null, 2, "white");
      const canvas = main.document.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
      Object.assign(canvas, { width: picture.width, height: picture.height });
      canvas.getContext("2d").drawImage(picture, 0, 0);
      return { data: canvas.toDataURL().split(",")[1] };
    }
    default:
      throw new Error(`the rig has no ${method} for Firefox`);
  }
}
