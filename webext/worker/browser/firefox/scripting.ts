// chrome.scripting.
import { browser, overlay } from "./native.ts";

/** What build.ts makes of content.main.ts. */
export const PRELUDE = "page/firefox.js";

type Injection = chrome.scripting.ScriptInjection<unknown[], unknown>;

async function executeScript(injection: Injection): Promise<chrome.scripting.InjectionResult<unknown>[]> {
  const { target, injectImmediately, files, func } = injection as Injection & { files?: string[]; func?: unknown };
  try {
    if (files) return await browser.scripting.executeScript({ target, injectImmediately, files: [PRELUDE, ...files] });
    if (String(func).includes("chrome.dom"))
      await browser.scripting.executeScript({ target, injectImmediately, files: [PRELUDE] });
    return await browser.scripting.executeScript(injection);
  } catch (error) {
    if (!(await isKeptOut(error, target))) throw error;
    throw new Error("it cannot be scripted, because Firefox reserves the site or tabwire lacks the permission for it");
  }
}

/** Firefox blames the permission also when the document has just gone. */
async function isKeptOut(error: unknown, { documentIds: [documentId] = [] }: Injection["target"]): Promise<boolean> {
  if (!documentId || !/Missing host permission/.test(String(error))) return false;
  return (await browser.webNavigation.getFrame({ documentId }))?.url.startsWith("http") ?? false;
}

export function scripting(): typeof chrome.scripting {
  return overlay(browser.scripting, { executeScript });
}
