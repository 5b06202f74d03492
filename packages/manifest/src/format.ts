import type { Findings } from './findings.ts';
import type { PackageReport } from './package.ts';
import { MANIFEST } from './read-manifest.ts';
import { readPackage } from './read-package.ts';
import { readText } from './tree/read-file.ts';
import { exists, type Tree } from './tree/tree.ts';

/** A way to lay out a package. This package reads the portable one, and a caller may bring others. */
export interface PackageFormat {
  /** The file that marks a folder as being in this format. */
  manifest: string;
  /** The file that marks a folder as a list of such packages. */
  collection?: string;
  read(tree: Tree, findings: Findings): Promise<PackageReport>;
}

const PORTABLE: PackageFormat = { manifest: MANIFEST, read: readPackage };

/** The portable manifest wins. Some clients keep a `plugin.json` of their own there, which lacks its `$schema`. */
export async function chooseFormat(tree: Tree, others: readonly PackageFormat[]): Promise<PackageFormat> {
  const other = others.find(({ manifest }) => exists(tree, manifest));
  if (other === undefined) return PORTABLE;
  if (!exists(tree, MANIFEST)) return other;
  const read = await readText(tree, MANIFEST);
  return !read.ok || read.text.includes('agent-plugins.org') ? PORTABLE : other;
}
