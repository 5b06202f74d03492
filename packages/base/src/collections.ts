/** The value that `cache` has for `key`. The first time, `compute` gives it. */
export function memoize<Key, Value>(
  cache: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  compute: (key: Key) => Value,
): Value {
  const value = cache.get(key) ?? compute(key);
  cache.set(key, value);
  return value;
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) memoize(groups, keyOf(item), () => []).push(item);
  return groups;
}
