import { all, attribute, href, integer, one, text } from "../dom.ts";
import { challenge, type Entry, facts, type Site } from "../site.ts";

export const scholar: Site = {
  name: "Google Scholar",
  owns: (url) => /^scholar\.google\.(com|cat|(com?\.)?[a-z]{2})$/.test(url.hostname),
  claims: (url) => url.pathname === "/scholar",
  always: () => ({ items: ["title", "byline"] }),

  read(url) {
    const query = url.searchParams.get("q");
    const title = query ? `Google Scholar: ${query}` : document.title;
    const entries = all(document, ".gs_r:has(.gs_ri)").map(readResult);
    if (entries.length > 0) {
      const next = one(document, "a:has(.gs_ico_nav_next)");
      return { listing: { title, entries }, remainder: { nextUrl: href(next) } };
    }
    // With no results, the column holds advice on spelling and no heading that links anywhere.
    const column = one(document, "#gs_res_ccl");
    if (column && !one(column, 'h3 a, [data-cid], a[href*="cites="]') && !captcha())
      return { outcome: "OUTCOME_EMPTY", listing: { title } };
    return undefined;
  },

  obstacle: (url) => (captcha() || url.pathname.startsWith("/sorry") ? challenge("a captcha") : undefined),
};

function captcha(): boolean {
  return !!one(document, "#gs_captcha_ccl, #gs_captcha_f, #captcha-form, #recaptcha, .g-recaptcha");
}

function readResult(result: HTMLElement): Entry {
  const heading = one(result, ".gs_rt");
  const citations = one(result, '.gs_fl a[href*="cites="]');
  const copy = one(result, ".gs_or_ggsm a", ".gs_ggsd a");
  const isPdf = /PDF/.test(text(one(copy, ".gs_ctg2") ?? copy));
  return {
    id: attribute(result, "data-cid"),
    title: text(heading, ".gs_ctc, .gs_ctu"),
    url: href(one(heading, "a")),
    // Authors, venue, year and publisher, which read well as Scholar writes them.
    byline: text(one(result, ".gs_a")),
    snippet: text(one(result, ".gs_rs")),
    facts: facts({ "cited by": integer(text(citations)), [isPdf ? "PDF" : "full text"]: href(copy) }),
  };
}
