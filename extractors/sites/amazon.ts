import { all, attribute, href, html, one, tally, text } from "../dom.ts";
import { challenge, type Entry, type Fact, facts, loginWall, type Post, type Reading, type Site } from "../site.ts";

const HOST =
  /^((www|smile|m)\.)?amazon\.(com|ae|ca|cn|de|eg|es|fr|ie|in|it|nl|pl|sa|se|sg|co\.(jp|uk|za)|com\.(au|be|br|mx|tr))$/;
const PRODUCT = /\/(?:dp|gp\/product|gp\/aw\/d)\/([A-Z0-9]{10})(?:\/|$)/i;
const SEARCH = /^(\/-\/[\w-]+|\/[^/]+)?\/s(\/|$)/;

// Only these boxes hold this product's own price. The rest of the page is full of other products' prices.
const PRICE_BOXES = [
  "#corePriceDisplay_desktop_feature_div",
  "#corePrice_feature_div",
  "#corePrice_desktop",
  "#corePriceDisplay_mobile_feature_div",
];
const OLDER_PRICES = ["#priceblock_dealprice", "#priceblock_ourprice", "#price_inside_buybox"];
const BOOK_PRICES = ["#tmmSwatches .selected .slot-price", "#kindle-price", "#buybox #price"];
const NO_OFFER = "#outOfStock, #unqualifiedBuyBox, #unqualifiedBuyBox_feature_div form";
const USED_ONLY = "#usedOnlyBuybox";
const USED_OFFER = '[id^="usedAccordionRow"], #used_buybox_desktop, #usedBuySection';
const NEW_OFFER = '[id^="newAccordionRow"], #qualifiedBuybox';
// Struck-through and per-unit prices are both "text" prices.
const PRICE_TO_PAY = ".a-price-range, .apexPriceToPay, .a-price:not(.a-text-price, [data-a-strike])";
const SPONSORED =
  '.puis-sponsored-label-text, .s-sponsored-label-text, .puis-label-popover-default, h2 a[href*="/sspa/"], a[href*="/sspa/"] h2';
const REVIEWS_SHOWN = 8;

export const amazon: Site = {
  name: "Amazon",
  timeoutMs: 4000,
  owns: (url) => HOST.test(url.hostname),
  claims: (url) => PRODUCT.test(url.pathname) || (SEARCH.test(url.pathname) && url.search !== ""),
  always: (url) => ({ items: PRODUCT.test(url.pathname) ? ["author", "rating"] : ["title"] }),
  read: (url) => (PRODUCT.test(url.pathname) ? readProduct(url) : readSearch(url)),

  obstacle(url, waited) {
    if (one(document, 'form[action*="validateCaptcha"]')) return challenge("a bot check");
    if (url.pathname.startsWith("/ap/signin")) return loginWall();
    // This challenge is a script that usually passes by itself.
    return waited && one(document, "#challenge-container, #captcha-container") ? challenge("a bot check") : undefined;
  },

  more({ product }) {
    const rated = product?.facts?.some((fact) => fact.name === "Ratings");
    const scrollPast = one(document, "#reviewsMedley", "#customerReviews", "#customer-reviews_feature_div");
    const loaded = one(document, '[data-hook="review"], [data-hook="top-customer-reviews-widget"]');
    return rated && scrollPast && !loaded ? { scrollPast } : undefined;
  },
};

function readProduct(url: URL): Reading | undefined {
  const title = text(one(document, "#productTitle", "#ebooksProductTitle", "#titleSection", "h1#title"));
  if (!title) return undefined;
  const asin = attribute(one(document, "input#ASIN"), "value") || PRODUCT.exec(url.pathname)?.[1];
  const price = offeredPrice();
  const bullets = "#feature-bullets li:not(.aok-hidden), #productFactsDesktopExpander li";
  const noOffer = !price && !!one(document, NO_OFFER);
  const used = price ? usedOffer(price) : undefined;
  const authors = all(document, "#bylineInfo .author").map((author) =>
    text(author, ".a-popover-preload").replace(/,$/, ""),
  );
  return {
    missing: price || noOffer ? [] : ["the price"],
    product: {
      title,
      price,
      noOffer,
      used: !!used,
      listPrice: price && amount(one(document, ...PRICE_BOXES.map((box) => `${box} .a-price[data-a-strike]`))),
      facts: facts({
        Availability: availability(),
        Condition: text(one(used, "div:has(#usedItemConditionInfoLink) > strong")),
        By: authors.join(", "),
        Format: text(one(document, "#tmmSwatches .selected .slot-title")),
        Brand: text(one(document, ".po-brand td + td", "#bylineInfo:not(:has(.author))"), ".a-popover-preload"),
        Rating: stars(one(document, "#acrPopover", '[data-hook="rating-out-of-text"]')),
        Ratings: tally(text(one(document, "#acrCustomerReviewText"))),
        ASIN: asin,
        Link: `${url.origin}/dp/${asin}`,
      }),
      bullets: [...new Set(all(document, bullets).map((bullet) => text(bullet)))].filter(Boolean),
      descriptionHtml: html(one(document, "#productDescription", "#bookDescription_feature_div .a-expander-content")),
      specifications: specifications(),
      reviews: all(document, '[data-hook="review"]')
        .map(readReview)
        .filter((review) => review.bodyHtml)
        .slice(0, REVIEWS_SHOWN),
    },
  };
}

function offeredPrice(): string {
  const boxed = PRICE_BOXES.map((box) => amount(one(one(document, box), PRICE_TO_PAY))).find(Boolean);
  if (boxed || one(document, NO_OFFER)) return boxed ?? "";
  return text(one(document, ...OLDER_PRICES, ...BOOK_PRICES)) || amount(one(one(document, USED_ONLY), PRICE_TO_PAY));
}

/** Returns the offer of a used copy, if the price is that offer's. A page may offer one beside a new copy. */
function usedOffer(price: string): Element | undefined {
  const digits = (label: string): string => label.replace(/\P{Nd}/gu, "");
  const asksIt = (offer: Element): boolean =>
    digits(amount(one(offer, PRICE_TO_PAY, ".offer-price"))) === digits(price);
  if (all(document, NEW_OFFER).some(asksIt)) return undefined;
  return (
    all(document, `${USED_ONLY}, ${USED_OFFER}`).find(asksIt) ??
    (one(document, NEW_OFFER) ? undefined : one(document, USED_ONLY))
  );
}

/** A price is written twice: whole for screen readers, though at times left blank, and in pieces for the eye. */
function amount(price: Element | undefined): string {
  if (price?.matches(".a-price-range")) return all(price, ".a-price").map(amount).join(" – ");
  return text(one(price, ".a-offscreen")) || text(price);
}

function availability(): string {
  const places = all(document, "#availability, #outOfStock .a-color-price, #fod-cx-message-with-learn-more");
  return places.map((place) => text(place, "#all-offers-display, .a-popover-preload, a")).find(Boolean) ?? "";
}

/** Languages order "4.5 out of 5" either way, but only the rating has a decimal. Icons give it to half a star. */
function stars(rating: Element | undefined): string {
  const label = `${attribute(rating, "title")} ${text(rating)}`;
  const value = /\d[.,]\d/.exec(label)?.[0] ?? /a-star-(?:[a-z]+-)?(\d(?:-5)?)/.exec(attribute(rating, "class"))?.[1];
  return value ? `${value.replace(/[,-]/, ".")} out of 5` : "";
}

function specifications(): Fact[] {
  const tables = "#productOverview_feature_div, .prodDetTable, #productDetails_techSpec_section_1, #techSpecTable";
  const rows = all(document, `:is(${tables}) tr, .product-facts-detail .a-fixed-left-grid-inner`)
    .filter((row) => row.children.length === 2 && !one(row, "#acrPopover"))
    .map((row) => [text(row.firstElementChild), text(row.lastElementChild, ".a-truncate-cut, .a-popover-preload")]);
  const bullets = all(document, ":is(#detailBullets_feature_div, #detailBulletsWrapper_feature_div) li")
    .filter((item) => !one(item, "#acrPopover"))
    .map((item) => [text(one(item, ".a-text-bold")), text(item, ".a-text-bold")]);
  const named = new Map([...rows, ...bullets].map(([name = "", value]) => [name.replace(/\s*[:：]$/, ""), value]));
  return [...named].filter(([name, value]) => name && value).map(([name, value]) => ({ name, value }));
}

function readReview(review: HTMLElement): Post {
  const hook = (...names: string[]): HTMLElement | undefined =>
    one(review, ...names.map((name) => `[data-hook="${name}"]`));
  return {
    id: review.id,
    author: text(one(review, ".a-profile-name")),
    time: text(hook("review-date")),
    facts: facts({
      rating: stars(hook("review-star-rating", "cmps-review-star-rating")),
      title: text(hook("reviewTitle", "review-title"), "i"),
    }),
    bodyHtml: html(
      hook("reviewRichContentContainer", "review-collapsed", "review-body"),
      ".a-expander-header, .video-block, [id^=video-block]",
    ),
  };
}

function readSearch(url: URL): Reading | undefined {
  const title = `Amazon search: ${url.searchParams.get("k") ?? url.searchParams.get("field-keywords") ?? document.title}`;
  const cards = all(document, '[data-component-type="s-search-result"][data-asin]:not([data-asin=""])');
  if (cards.length === 0) {
    const none = one(document, '[cel_widget_id*="NO_RESULTS"], [class*="no-results"], #noResultsTitle');
    return none && { outcome: "OUTCOME_EMPTY", listing: { title } };
  }
  const organic = cards.filter((card) => !card.matches(".AdHolder") && !one(card, SPONSORED));
  return {
    listing: { title, entries: organic.map((card) => readCard(card, url)) },
    remainder: { nextUrl: href(one(document, "a.s-pagination-next", ".a-pagination .a-last a")) },
  };
}

function readCard(card: HTMLElement, url: URL): Entry {
  const asin = attribute(card, "data-asin");
  // Some departments put the brand in a heading of its own, above the title.
  const headings = all(one(card, '[data-cy="title-recipe"]') ?? card, "h2").slice(0, 2);
  const prices = one(card, '[data-cy="price-recipe"]') ?? card;
  const ratings = one(card, 'a[href*="customerReviews"]');
  return {
    id: asin,
    title: headings.map((heading) => text(heading)).join(" "),
    url: `${url.origin}/dp/${asin}`,
    facts: facts({
      price: amount(one(prices, PRICE_TO_PAY)),
      "list price": amount(one(prices, ".a-price[data-a-strike]")),
      "other sellers from": text(
        one(card, '[data-cy="secondary-offer-recipe"] :is(.a-color-price, span.a-color-base)'),
      ),
      rating: stars(one(card, '[class*="a-icon-star"]')),
      ratings: tally(attribute(ratings, "aria-label") || text(ratings)),
      ASIN: asin,
    }),
  };
}
