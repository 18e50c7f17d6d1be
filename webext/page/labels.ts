// The labels of a control. Chrome searches the whole document for those of each, which is slow for thousands.

import { isInPass, remembered } from "./pass.ts";

const labelsByControl = remembered((root: ParentNode) =>
  Map.groupBy(root.querySelectorAll("label"), (label): Element | null => label.control),
);

export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!("labels" in element)) return [];
  const root = element.getRootNode() as Document | ShadowRoot;
  // A root's reference target also has the labels of its host.
  const isIndexed = isInPass() && element.isConnected && !("referenceTarget" in root && root.referenceTarget);
  const labels = isIndexed
    ? (labelsByControl(root).get(element) ?? [])
    : [...((element as HTMLInputElement).labels ?? [])];
  return labels.length > 0 ? labels : untiedLabelsOf(element);
}

/** A checkbox or radio button may share a wrapper with nothing but a label, which only a script ties to it. */
function untiedLabelsOf(element: Element): HTMLLabelElement[] {
  const label = element.nextElementSibling;
  const isPair = label instanceof HTMLLabelElement && !label.nextElementSibling && !element.previousElementSibling;
  return isPair && element.matches("[type=checkbox],[type=radio]") && !label.control ? [label] : [];
}

/** Runs a library's code that reads `element.labels`. The page's own scripts cannot see a property that we set. */
export function withKnownLabels<T>(element: Element, work: () => T): T {
  if (!("labels" in element) || element instanceof HTMLFormElement) return work();
  Object.defineProperty(element, "labels", { value: labelsOf(element), configurable: true });
  try {
    return work();
  } finally {
    delete element.labels;
  }
}
