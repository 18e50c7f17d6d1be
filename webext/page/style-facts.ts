// What only the page can tell of the held element's styles, for the worker's reading of the cascade.
import { lineage } from "./dom.ts";
import { heldElement } from "./target.ts";

/** The direction of text, on which the meaning of a property such as margin-inline-start depends. */
export interface Flow {
  writingMode: string;
  direction: string;
}

export interface StyleFacts {
  /** The properties that each given name sets. A longhand or an alias sets one. */
  longhands: Record<string, string[]>;
  flow: Flow;
  /** The tags of its ancestors, innermost first. */
  ancestors: string[];
  /** The properties that an animation or a transition sets now. */
  moving: { animation: string[]; transition: string[] };
}

function longhandsOf(name: string): string[] {
  const { style } = document.createElementNS("http://www.w3.org/1999/xhtml", "div");
  style.setProperty(name, "initial");
  return [...style];
}

function movedBy(animations: Animation[]): string[] {
  return animations
    .flatMap(({ effect }) =>
      effect instanceof KeyframeEffect && effect.getComputedTiming().progress !== null ? effect.getKeyframes() : [],
    )
    .flatMap(({ offset: _offset, ...keyframe }) => Object.keys(keyframe))
    .flatMap((name) => longhandsOf(name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)));
}

export const styleFacts = {
  /** Sends the event by which the worker gets hold of the element, and counts the closed roots that hide it. */
  announceHeld(eventName: string): number {
    const element = heldElement();
    element.dispatchEvent(new Event(eventName, { composed: true }));
    let closed = 0;
    for (let root = element.getRootNode(); root instanceof ShadowRoot; root = root.host.getRootNode())
      if (root.mode === "closed") closed++;
    return closed;
  },
  styleFactsOfHeld(names: string[]): StyleFacts {
    const element = heldElement();
    const { writingMode, direction } = getComputedStyle(element);
    const { animation = [], transition = [] } = Object.groupBy(element.getAnimations(), (each) =>
      each instanceof CSSTransition ? "transition" : "animation",
    );
    return {
      longhands: Object.fromEntries(names.map((name) => [name, longhandsOf(name)])),
      flow: { writingMode, direction },
      ancestors: Array.from(lineage(element).drop(1), ({ localName }) => localName),
      moving: { animation: movedBy(animation), transition: movedBy(transition) },
    };
  },
};
