import { loginWall, type Site } from "../site.ts";
import { readFile, readRepository } from "./github/code.ts";
import { moreComments, readThread } from "./github/thread.ts";

const THREAD = /^\/[^/]+\/[^/]+\/(issues|pull)\/(\d+)\/?$/;
const FILE = /^\/([^/]+\/[^/]+)\/blob\/(.+)$/;
const REPOSITORY = /^\/([^/]+\/[^/]+)(\/tree\/.+|\/)?$/;
// GitHub's own pages look like owner/repository too.
const NOT_OWNERS =
  /^\/(about|account|advisories|apps|codespaces|collections|contact|copilot|customer-stories|education|enterprises?|events|features|issues|login|marketplace|new|notifications|orgs|pricing|pulls|readme|resources|security|sessions|settings|site|solutions|sponsors|stars|topics|trending|users)\//;

export const github: Site = {
  name: "GitHub",
  limit: 200,
  timeoutMs: 3000,
  drawnByScript: true,
  owns: (url) => /^(www\.)?github\.com$/.test(url.hostname),
  claims: ({ pathname, searchParams }) =>
    !NOT_OWNERS.test(pathname) &&
    !searchParams.has("raw") &&
    [THREAD, FILE, REPOSITORY].some((kind) => kind.test(pathname)),

  always({ pathname }) {
    const kind = THREAD.exec(pathname)?.[1];
    const page = kind === "pull" ? ["State", "Branch"] : ["State"];
    if (kind) return { page, post: ["author", "time", "text"], items: ["author", "time", "text"] };
    if (FILE.test(pathname)) return {};
    return { page: pathname.includes("/tree/") ? ["Files"] : ["Files", "Stars", "Forks"] };
  },

  read({ pathname }) {
    const number = THREAD.exec(pathname)?.[2];
    if (number) return readThread(Number(number));
    const [, repository, path] = FILE.exec(pathname) ?? [];
    return repository && path ? readFile(repository, path) : readRepository(pathname);
  },

  obstacle: (url) => (/^\/(login|session|orgs\/[^/]+\/sso)/.test(url.pathname) ? loginWall() : undefined),

  more: ({ thread }) => thread && moreComments(),
};
