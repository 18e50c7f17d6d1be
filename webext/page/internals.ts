// A custom element can declare its role and state through ElementInternals, which no script outside it can read.
// The worker reads them from Chrome's accessibility tree, and they are kept here.

export interface Declared {
  role?: string;
  name?: string;
  checked?: string;
  pressed?: string;
  expanded?: string;
  selected?: string;
  disabled?: string;
  value?: string;
}

const declared = new WeakMap<Element, Declared>();

export function declaredBy(element: Element): Declared | undefined {
  return declared.get(element);
}

export function declare(element: Element, what: Declared): void {
  declared.set(element, what);
}
