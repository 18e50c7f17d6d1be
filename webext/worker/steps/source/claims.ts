// What frameworks' development builds leave on an element. The function runs in the page's own world, as text.
import type { VueNodeJson } from "../../../../bridge/wire/gen/tabwire/v1/pick_pb.ts";

/** One tag, as its framework remembers it. */
export interface Claim {
  tag: string;
  component: string;
  /** What the compiler wrote down. */
  written?: { file: string; line?: number; column?: number };
  react?: {
    isElement: boolean;
    /** Its component returned it, so it lies within no other tag of that component. */
    isRoot: boolean;
    /** The stack at which it was made. Unless `isCurrent`, React may have reused it for another tag since. */
    stack: string;
    isCurrent: boolean;
    /** Null for a value that is not text. */
    props: Record<string, string | null>;
  };
  vue?: VueNodeJson[];
}

export interface Claims {
  framework: string;
  /** The tag of the ancestor that the framework made, if it did not make the element. */
  ancestor: string;
  claims: Claim[];
}

interface ComponentType {
  name?: string;
  displayName?: string;
  render?: ComponentType;
  type?: ComponentType;
  prototype?: { render?: unknown };
  __name?: string;
  __file?: string;
  setup?: unknown;
}

interface ReactElement {
  props?: { children?: unknown };
  _debugStack?: Error;
}

interface Fiber {
  type?: string | ComponentType;
  return?: Fiber | null;
  alternate?: Fiber | null;
  memoizedProps?: Record<string, unknown>;
  _debugOwner?: Fiber | null;
  _debugStack?: Error;
  _debugSource?: { fileName: string; lineNumber: number; columnNumber: number };
  /** A server component has this in place of a type. */
  name?: string;
}

interface VNode {
  type: string | symbol | ComponentType;
  props: Record<string, unknown> | null;
  children: unknown;
  patchFlag: number;
  ctx?: Instance | null;
}

interface Instance {
  type: ComponentType;
  vnode: VNode;
  parent: Instance | null;
  render?: unknown;
}

type Marked = Element & {
  __vnode?: VNode;
  __vueParentComponent?: Instance;
  /** Only a development build sets the instance. */
  __vue_app__?: { _instance?: unknown };
  __svelte_meta?: { loc?: { file: string; line: number; char?: number } };
};

/** Returns the claims as JSON, and then the function that wrote each. */
export function readClaims(this: Element): unknown[] {
  const MAX_CLAIMS = 30;
  const MAX_TEXT = 2000;
  const claims: Claim[] = [];
  const writers: unknown[] = [];
  const stem = (file = ""): string => file.replace(/^.*[\\/]|\.\w+$/g, "");
  const own = (element: Element, prefix: string): unknown =>
    Object.entries(element).find(([key]) => key.startsWith(prefix))?.[1];

  const nameOf = (type: Fiber["type"]): string =>
    typeof type === "string" ? type : type ? type.displayName || type.name || nameOf(type.render ?? type.type) : "";

  /** React keeps only the first stack of what it reuses. The newest is on the element, if its parent still has that. */
  const elementOf = (fiber: Fiber): ReactElement | undefined => {
    for (let outer = fiber.return, steps = 0; outer && steps < 5; outer = outer.return, steps++) {
      const held = [outer, outer.alternate].flatMap((each) => [each?.memoizedProps, each?.memoizedProps?.children]);
      const found = (held.flat(3) as (ReactElement | null)[]).find((each) => each?.props === fiber.memoizedProps);
      if (found) return found;
    }
    return undefined;
  };

  /** React has two copies of each fiber, and the one in use leads up to its root's current one. */
  const inUse = (fiber: Fiber): Fiber => {
    let top: Fiber & { stateNode?: { current?: unknown } } = fiber;
    while (top.return) top = top.return;
    return top.stateNode?.current === top ? fiber : (fiber.alternate ?? fiber);
  };

  const readReact = (element: Element, first: Fiber): void => {
    const props = own(element, "__reactProps$");
    let fiber: Fiber | undefined = first.memoizedProps === props ? first : (first.alternate ?? first);
    while (fiber && "_debugOwner" in fiber && claims.length < MAX_CLAIMS) {
      const { _debugOwner: owner, _debugSource: source, alternate }: Fiber = fiber;
      const stack = elementOf(fiber)?._debugStack?.stack;
      let holder = fiber.return;
      while (typeof holder?.type === "symbol") holder = holder.return;
      const texts = Object.entries(fiber.memoizedProps ?? {}).map(([name, value]) => [
        name,
        typeof value === "string" && value.length < MAX_TEXT ? value : null,
      ]);
      claims.push({
        tag: nameOf(fiber.type) || "Anonymous",
        component: owner?.name ?? nameOf(owner?.type),
        written: source && { file: source.fileName, line: source.lineNumber, column: source.columnNumber },
        react: {
          isElement: typeof fiber.type === "string",
          isRoot: !!owner && (holder === owner || holder === owner.alternate),
          stack: stack ?? fiber._debugStack?.stack ?? "",
          isCurrent: !!stack || !alternate,
          props: Object.fromEntries(texts),
        },
      });
      const type = typeof owner?.type === "string" ? undefined : owner?.type;
      writers.push(type?.prototype?.render ?? type?.render ?? type);
      fiber = owner?.type ? inUse(owner) : undefined;
      // What memo wraps has no tag of its own.
      if (fiber?.return && (fiber.return.type as ComponentType | null)?.type === fiber.type)
        fiber = inUse(fiber.return);
    }
  };

  const vueNode = (vnode: VNode, parent?: VNode): VueNodeJson => {
    const { type, props, children, patchFlag } = vnode;
    const component = typeof type === "string" || typeof type === "symbol" ? undefined : type;
    const names = component ? [component.name, component.__name, stem(component.__file)] : [String(type)];
    const siblings: VNode[] = Array.isArray(parent?.children) ? parent.children : [];
    const before = siblings.slice(0, siblings.indexOf(vnode)).filter((each) => !/v-(txt|cmt)/.test(String(each.type)));
    const canCount = siblings.includes(vnode) && before.every((each) => typeof each.type !== "symbol");
    const texts = Object.entries(props ?? {}).map(([name, value]) => [name, typeof value === "string" ? value : ""]);
    return {
      names: names.flatMap((name) => name || []),
      component: !!component,
      props: Object.fromEntries(texts.map(([name, text = ""]) => [name, text.slice(0, MAX_TEXT)])),
      content: typeof children === "string" && children.length < MAX_TEXT ? children : undefined,
      hoisted: patchFlag === -1,
      position: canCount ? before.length : undefined,
    };
  };

  const readVue = (element: Marked): void => {
    // What a slot holds belongs to the component that wrote it. Hoisted tags do not say which that was.
    const writerOf = (at: Marked): Instance | undefined => at.__vnode?.ctx ?? at.__vueParentComponent;
    let instance: Instance | null | undefined = writerOf(element);
    let nodes: VueNodeJson[] = [];
    for (let at: Marked | null = element; at?.__vnode && writerOf(at) === instance; at = at.parentElement)
      nodes.push(vueNode(at.__vnode, (at.parentElement as Marked | null)?.__vnode));
    while (instance && claims.length < MAX_CLAIMS) {
      const { type, vnode, render, parent }: Instance = instance;
      const written = type.__file ? { file: type.__file } : undefined;
      const component = type.name || type.__name || stem(type.__file);
      claims.push({ tag: nodes[0]?.names?.[0] ?? "Anonymous", component, written, vue: nodes });
      writers.push(type.render ?? render);
      nodes = [vueNode(vnode)];
      instance = vnode.ctx ?? parent;
    }
  };

  const frameworkOf = (element: Marked): string => {
    const fiber = own(element, "__reactFiber$") as Fiber | undefined;
    const place = element.__svelte_meta?.loc;
    if (fiber) readReact(element, fiber);
    else if (element.__vnode) readVue(element);
    else if (place) {
      // Before Svelte 5, which dropped `char`, lines counted in what a preprocessor had made of the file.
      const written = { file: place.file, line: "char" in place ? undefined : place.line };
      claims.push({ tag: element.localName, component: stem(place.file), written });
    }
    const isVue = element.__vnode || (element.__vue_app__ && !element.__vue_app__._instance);
    return fiber ? "React" : isVue ? "Vue" : place ? "Svelte" : "";
  };

  let [at, framework]: [Element | null, string] = [this, frameworkOf(this)];
  while (at && !framework) {
    at = at.parentElement ?? (at.parentNode as ShadowRoot | null)?.host ?? null;
    framework = at ? frameworkOf(at) : "";
  }
  const ancestor = at && at !== this ? `<${at.localName}>` : "";
  return [JSON.stringify({ framework, ancestor, claims } satisfies Claims), ...writers];
}
