// What a flow needs to know of a step: what it was aimed at, and what the page then said.

import type { DescribedElementJson, WitnessJson } from "../../../bridge/wire/gen/tabwire/v1/flow_pb.ts";
import { freshRegions } from "../changes.ts";
import { closest, encloses, lineage } from "../dom.ts";
import { fieldFor } from "../fields.ts";
import { allFrames, frameIdOf } from "../frames.ts";
import { controlAround } from "../locate.ts";
import { nameOf, textOf } from "../names.ts";
import { CONTROL_ROLES, CONTROLS, FIELD_ROLES, roleOf } from "../roles.ts";
import { queryAll } from "../roots.ts";
import { takesSecret } from "../secrets.ts";
import { isSeen } from "../sight.ts";
import { heldElement, type LocalTarget, matchesOf } from "../target.ts";
import { describeForLater } from "./describe.ts";
import { isRepeated } from "./row.ts";

const ERRORS = "[role=alert],[class*=error i],[class*=invalid i]";
const GOOD_NEWS = "[class*=success i],[class*=positive i]";
const MESSAGES = `[role=alert],[role=status],[aria-live=polite],[aria-live=assertive],output`;
const RECORDS = "tr,li,article,[role=row],[role=listitem],[role=option]";
const MAX_MESSAGE = 200;
const MIN_BOXES = 4;
const MAX_TEXTS = 20;
/** A page that has rewritten more places than this has drawn its data anew, and said nothing. */
const MAX_PLAIN = 3;

/** One of a row of boxes that each take a character, as a one-time code is often asked for. */
function isCodeBox(field: Element): boolean {
  const box = "input[maxlength='1']";
  const groups = lineage(field).take(4);
  return field.matches(box) && groups.some((group) => group.querySelectorAll(box).length >= MIN_BOXES);
}

function secretName(field: Element, text: string | null): string | undefined {
  if (text && isCodeBox(field)) return "code";
  return text && takesSecret(field, text) ? nameOf(field, "textbox") : undefined;
}

/** Gives nothing unless the target is one element. The step itself then says why. */
function describeTarget(
  target: LocalTarget,
  sets: boolean,
  text: string | null,
): { element: DescribedElementJson; secretField: string | undefined } | undefined {
  const [found, other] = matchesOf(target).elements;
  if (!found || other) return undefined;
  const field = sets ? fieldFor(found, (candidate) => FIELD_ROLES.has(roleOf(candidate))) : undefined;
  const element = CONTROL_ROLES.has(roleOf(found)) ? found : (field ?? controlAround(found));
  return { element: describeForLater(element), secretField: secretName(field ?? element, text) };
}

function textsOf(elements: Element[], limit = MAX_MESSAGE): string[] {
  const texts = elements.filter((element) => !closest(element, "textarea,select,[contenteditable]") && isSeen(element));
  const worded = texts.map((element) => textOf(element, limit)).filter((text) => /\p{L}/u.test(text));
  return [...new Set(worded.filter(({ length }) => length <= limit))].slice(0, MAX_TEXTS);
}

function messages(isNewPage: boolean): WitnessJson {
  const isData = (element: Element): boolean => closest(element, RECORDS) !== undefined && !closest(element, MESSAGES);
  const isText = (element: Element): boolean =>
    !closest(element, CONTROLS) && !element.querySelector(`${RECORDS},a[href],input,select,textarea`);
  const regions = isNewPage ? [] : freshRegions().slice(0, 200);
  const isFresh = (element: Element): boolean =>
    isNewPage || regions.some((region) => encloses(region, element) || encloses(element, region));
  const announced = queryAll(`${MESSAGES},${GOOD_NEWS}`).filter((at) => isFresh(at) && isText(at) && !isData(at));
  const isListed = (region: Element): boolean =>
    isData(region) ||
    lineage(region)
      .take(2)
      .some((at) => at.childElementCount > 0 && isRepeated(at));
  const plain = regions.filter((region) => isText(region) && !region.querySelector(CONTROLS) && !isListed(region));
  const errors = queryAll(ERRORS).filter(
    (at) =>
      !closest(at, `${GOOD_NEWS},${CONTROLS},pre,code`) && !at.querySelector("input,select,textarea") && !isData(at),
  );
  return {
    alerts: textsOf(errors),
    notices: textsOf(announced.length > 0 || regions.length > MAX_PLAIN ? announced : plain),
    added: textsOf(regions, 2000),
  };
}

export const witnessing = {
  describeTarget,
  messages,
  secretAtFocus: (text: string) => secretName(heldElement(), text),
  titleOfFrame: (frameId: number) => {
    const frame = allFrames().find((element) => frameIdOf(element) === frameId);
    return frame ? nameOf(frame, "Iframe") : "";
  },
};
