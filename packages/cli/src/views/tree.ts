interface Node {
  id: string;
  parent?: string;
}

export interface Branch<Item> {
  item: Item;
  /** The lines to draw before the item. */
  lead: string;
  /** The lines to draw before anything that goes below it. */
  below: string;
}

/** Puts each item under its parent. One whose parent is not among them stands at the top. */
export function branches<Item extends Node>(items: readonly Item[]): Branch<Item>[] {
  const children = new Map<string | undefined, Item[]>(items.map(({ id }) => [id, []]));
  const tops: Item[] = [];
  for (const item of items) (children.get(item.parent) ?? tops).push(item);

  const visit = (item: Item, lead: string, stem: string): Branch<Item>[] => {
    const own = children.get(item.id) ?? [];
    return [
      { item, lead, below: stem + (own.length > 0 ? '│ ' : '  ') },
      ...own.flatMap((child, index) =>
        index === own.length - 1
          ? visit(child, `${stem}└─ `, `${stem}   `)
          : visit(child, `${stem}├─ `, `${stem}│  `),
      ),
    ];
  };
  return tops.flatMap((item) => visit(item, '', ''));
}
