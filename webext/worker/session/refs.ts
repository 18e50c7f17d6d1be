// Refs such as @e3. Each stands for one element of one document, and a session never reuses one.
import type { PageNodeJson } from "../../../bridge/wire/gen/tabwire/v1/act_pb.ts";

export interface RefHome {
  frameId: number;
  documentId: string;
  /** The number by which that document knows the element. */
  local: number;
}

/** The refs of one tab's current page. */
export class Refs {
  readonly #next: () => number;
  readonly #homes = new Map<number, RefHome>();
  readonly #refs = new Map<string, number>();

  constructor(next: () => number) {
    this.#next = next;
  }

  /** Replaces a document's own numbers with refs, in place. */
  publish({ id: frameId, documentId }: { id: number; documentId: string }, nodes: PageNodeJson[]): PageNodeJson[] {
    for (const node of nodes) {
      if (!node.ref) continue;
      const key = `${documentId} ${node.ref}`;
      let ref = this.#refs.get(key);
      if (ref === undefined) {
        ref = this.#next();
        this.#refs.set(key, ref);
        this.#homes.set(ref, { frameId, documentId, local: node.ref });
      }
      node.ref = ref;
    }
    return nodes;
  }

  homeOf(ref: number): RefHome | undefined {
    return this.#homes.get(ref);
  }

  clear(): void {
    this.#homes.clear();
    this.#refs.clear();
  }
}
