// Reads back what a field took, and words the result.

import { Fault } from "../../../bridge/wire/fault.ts";
import { clip, encloses, focusedElement } from "../dom.ts";
import { describe, rawValue } from "../names.ts";
import { isSecret } from "../secrets.ts";
import { compareValues, type Likeness } from "../values.ts";
import type { Outcome } from "./widget.ts";

export const LEFT = "The field left the page before its value could be read back.";

export interface Reading {
  likeness: Likeness;
  /** What the field holds; undefined for a secret. */
  value: string | undefined;
  focused: boolean;
}

/** Compares what the field holds with the text, or with `within` looks for the text in it. Undefined once it has gone. */
export function readBack(field: Element, text: string, within = false): Reading | undefined {
  const value = rawValue(field);
  if (value === undefined || !field.isConnected) return undefined;
  return {
    likeness: compareValues(text, value, within),
    value: isSecret(field) ? undefined : value,
    focused: encloses(field, focusedElement()),
  };
}

function holding({ value }: Reading): string {
  if (value === undefined) return "something else (its value is secret)";
  return value === "" ? "nothing" : JSON.stringify(clip(value, 200));
}

export function verdictOn(field: Element, reading: Reading | undefined): Outcome {
  if (!reading) return { unconfirmed: true, note: LEFT };
  if (reading.likeness === "same") return {};
  if (reading.likeness === "reformatted") {
    const isHidden = reading.value === undefined;
    return { note: isHidden ? "The field reformatted the text." : `The field shows it as ${holding(reading)}.` };
  }
  throw new Fault(
    "not_actionable",
    `${describe(field)} did not take the text: it now holds ${holding(reading)}. The page limits or rewrites what is entered; adjust the text.`,
  );
}
