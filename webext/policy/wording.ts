// How requests and rights are put to the user, and to the agent.

import type { Asker } from "./agents.ts";
import { isFar, rootSession } from "./agents.ts";
import type { AccessRequest } from "./ledger.ts";
import type { Right, Scope } from "./rules.ts";

const MAX_NAME = 60;

export const RIGHT_NAMES: Record<Right, string> = {
  read: "Read",
  act: "Click and type",
  script: "Run scripts",
  upload: "Upload",
  "read file": "Read a file",
  "save file": "Save a file",
  "replace file": "Replace a file",
};

/** Text from a client or a page, on one line and unable to reorder the words around it. */
export function oneLine(text: string, maxLength = MAX_NAME): string {
  const line = [
    ...text
      .replace(/[\s\p{Cc}]+/gu, " ")
      .replace(/\p{Bidi_Control}/gu, "")
      .trim(),
  ];
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).join("")}…` : line.join("");
}

/** A caller in the form that is stored and shown to the user. */
export function askerOf({ session, agent, cwd }: Asker): Asker {
  return { session: rootSession(session), agent: oneLine(agent) || "An agent", cwd: oneLine(cwd, 300) };
}

export function folderOf({ cwd }: Asker): string {
  return oneLine(cwd.split(/[\\/]/).findLast(Boolean) ?? "");
}

/** Such as "pi in my-project". */
export function agentInFolder(asker: Asker): string {
  return [asker.agent, folderOf(asker)].filter(Boolean).join(" in ");
}

/** The words between "wants to" and the site, such as "click and type on". */
export function actionPhrase({ right, tabId, files = [] }: Scope): string {
  if (tabId !== undefined) return right === "read" ? "read your tab on" : "click and type in your tab on";
  const upload = `upload ${files.length > 1 ? `${files.length} files` : "a file"} to`;
  const onDisk = { "read file": "read a file on", "save file": "save a file on", "replace file": "replace a file on" };
  return { read: "read", act: "click and type on", script: "run scripts on", upload, ...onDisk }[right];
}

export function consequence({ scope, concern, asker }: AccessRequest): string {
  const effect = {
    read: "It will see what you see there.",
    act: "It can submit forms and buy things there as you.",
    script: "It can do anything you can there, and read the site’s cookies and stored data.",
    upload: "The site gets a copy.",
    "read file": "It will see all that is in the file.",
    "save file": "The content comes from a web page.",
    "replace file": "What the file holds now will be lost.",
  }[scope.right];
  const why = {
    private: "This site is on your private list. ",
    "signed-in": "The page seems to be one that only you can see, because you are signed in. ",
    network: "This address is on your own network. ",
    loopback: `This address is on your computer, and ${isFar(asker.session) ? "the agent is on another" : "a web page led there"}. `,
    tab: "You opened this tab. ",
    site: "",
  }[concern];
  return why + effect;
}

/** Whether the user may answer "Always". Files and tabs are granted only one at a time. */
export function canBeAlways({ right, tabId, files }: Scope): boolean {
  return right !== "upload" && !files && tabId === undefined;
}
