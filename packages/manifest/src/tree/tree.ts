/** What a package folder holds. Every path is relative to its root and uses `/`. */
export interface Tree {
  /** From each file's path to the real file that holds its bytes. Links are already followed. */
  files: Map<string, string>;
  folders: Set<string>;
  links: string[];
  /** Paths that exist but are no part of the package, each with the reason. */
  leftOut: Map<string, string>;
}

export function emptyTree(): Tree {
  return { files: new Map(), folders: new Set(), links: [], leftOut: new Map() };
}

export function exists(tree: Tree, path: string): boolean {
  return tree.files.has(path) || tree.folders.has(path) || tree.leftOut.has(path);
}

/** Why a path, or a folder above it, was left out. */
export function whyLeftOut(tree: Tree, path: string): string | undefined {
  let prefix = '';
  for (const name of path.split('/')) {
    prefix += name;
    if (!tree.folders.has(prefix)) return tree.leftOut.get(prefix);
    prefix += '/';
  }
  return undefined;
}
