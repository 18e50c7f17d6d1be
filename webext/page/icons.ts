// A name for a control that shows only an icon: its tooltip or, failing that, what the page's code calls the icon.

import { allElements, squeeze } from "./dom.ts";

const MAX_PARTS = 12;
const TOOLTIP = /(tooltip|tippy|tip|title|hint|balloon)(-?(content|text|label|html))?$/;
const NOT_A_TIP = /^(true|false|top|bottom|left|right|auto|#.*|[\d\W]*)$/;
const ICON = /icon/i;
/** Words that say how an icon is drawn, and not what it shows. */
const STYLE_WORDS = new Set(
  `icon icons svg img btn button only root wrapper container inner solid regular light thin duotone brands outline outlined
  fill filled round rounded sharp fw xs sm md lg xl small medium large size font inline default primary secondary inherit o`.split(
    /\s+/,
  ),
);

export function iconName(control: Element): string {
  if (control.childElementCount > MAX_PARTS) return "";
  const parts = [control, ...allElements(control).slice(0, MAX_PARTS)];
  const wrapper = control.parentElement?.childElementCount === 1 ? [control.parentElement] : [];
  const tip = [...parts, ...wrapper].map(tooltipOf).find(Boolean);
  if (tip) return tip;
  // Text that was hidden from screen readers: an icon font's word, or a sign such as ×.
  const drawn = control instanceof HTMLElement && !control.querySelector("textarea,select") ? control.innerText : "";
  const text = squeeze(drawn.replace(/\p{Co}/gu, "").replaceAll("_", " "));
  if (text) return text;
  const words = [...parts.slice(1), control].flatMap(codeNames).map(plainWords).find(Boolean);
  return words ? `${words} icon` : "";
}

function tooltipOf(element: Element): string {
  for (const { name, value } of element.attributes) {
    if (TOOLTIP.test(name) && !NOT_A_TIP.test(value)) return value.replace(/<[^>]*>/g, " ");
  }
  const described = element.hasAttribute("aria-describedby") ? element.ariaDescribedByElements : null;
  return described?.find((tip) => tip.role === "tooltip")?.textContent ?? "";
}

function codeNames(element: Element): string[] {
  const names = [...element.attributes].flatMap(({ name, value }) => {
    const isNamed = /(^|-)icon(-?name)?$/.test(name) || (name === "name" && ICON.test(element.localName));
    return isNamed || (name === "data-testid" && ICON.test(value)) ? value.replace(/^.*:/, "") : [];
  });
  if (element instanceof SVGUseElement) names.push(element.href.baseVal.split("#")[1] ?? "");
  if (element instanceof HTMLImageElement && element.width <= 48)
    names.push(/^(?!data:)(?:[^?#]*\/)([a-z_-]+)(?:[.@][^/]*)$/i.exec(element.src)?.[1] ?? "");
  return [...names, ...namesInClasses(element)];
}

/** Icon sets write `icon-trash`, or give a family and a member of it, as in `xy xy-trash`. */
function namesInClasses(element: Element): string[] {
  const classes = [...element.classList];
  const isPicture = element.matches("i,svg,span:empty");
  return classes.flatMap((name) => {
    // Generated names hold digits or capitals.
    const [, family = "", member = ""] = /^([a-z]+)[-_]+([a-z_-]+)$/.exec(name) ?? [];
    if (ICON.test(name) && member) return /icons?[-_]+(.+)/.exec(name)?.[1] ?? (ICON.test(member) ? name : []);
    const hasFamily =
      family.length > 1 &&
      classes.some(
        (other) =>
          other !== name &&
          other.startsWith(family) &&
          (other.length <= family.length + 1 || STYLE_WORDS.has(other.slice(family.length + 1))),
      );
    return isPicture && hasFamily ? member : [];
  });
}

function plainWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  return words.filter((word) => /^[a-z]+$/.test(word) && !STYLE_WORDS.has(word)).join(" ");
}
