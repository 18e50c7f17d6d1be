export interface Item {
  id?: string;
}

/**
 * Adds what is shown now to what was seen before. A new item goes before the next known one, which is right both for
 * a feed that grows at its end and for replies that open in the middle. A known item takes its newer reading, unless
 * it is a repeat: a feed shows a pinned post again at its place in time.
 */
export function merge<T extends Item>(seen: T[], shown: T[]): T[] {
  const keyOf = (item: T): string => item.id || JSON.stringify(item);
  const places = new Map(seen.map((item, place) => [keyOf(item), place]));
  const runs = seen.map((item) => [item]);
  const taken = new Set<string>();
  let fresh: T[] = [];
  let last = -1;
  for (const item of shown) {
    const key = keyOf(item);
    const place = places.get(key);
    if (taken.has(key) || (place !== undefined && place < last)) continue;
    taken.add(key);
    fresh.push(item);
    if (place === undefined) continue;
    runs[place] = fresh;
    fresh = [];
    last = place;
  }
  return [...runs, fresh].flat();
}
