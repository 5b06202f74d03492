// The functions of `@farero/manifest` that read a package, for Claude Code plugins as well as portable packages.
import * as manifest from '@farero/manifest';
import type { Package, PackageFile, PackageFormat, PackageReport, Packed } from '@farero/manifest';

export const CLAUDE_MANIFEST = '.claude-plugin/plugin.json';

const FORMATS: PackageFormat[] = [
  {
    manifest: CLAUDE_MANIFEST,
    collection: '.claude-plugin/marketplace.json',
    read: async (tree, findings) =>
      (await import('./plugin/read-plugin.ts')).readPlugin(tree, CLAUDE_MANIFEST, findings),
  },
];

/** Checks and digests a folder or an archive. Whatever is wrong with the package is in the report, not thrown. */
export function validatePackage(source: string): Promise<PackageReport> {
  return manifest.validatePackage(source, FORMATS);
}

export function snapshotPackage(folder: string, dest: string): Promise<PackageReport> {
  return manifest.snapshotPackage(folder, dest, { formats: FORMATS });
}

export function loadPackage(folder: string): Promise<Package> {
  return manifest.loadPackage(folder, FORMATS);
}

export function packPackage(
  folder: string,
  out: string,
  check: (files: readonly PackageFile[]) => Promise<void>,
): Promise<Packed> {
  return manifest.packPackage(folder, out, check, FORMATS);
}
