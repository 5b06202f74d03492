import path from 'node:path';
import { codeOf } from '@farero/base';
import { parseExtension } from './extension/read-extension.ts';
import { Scope } from './extension/scope.ts';
import { Findings } from './findings.ts';
import { MANIFEST, readManifest } from './read-manifest.ts';
import { emptyTree } from './tree/tree.ts';

/** A package's title, for listings. Reads only the manifest, and returns undefined if that fails. */
export async function readDisplayName(folder: string): Promise<string | undefined> {
  const tree = { ...emptyTree(), files: new Map([[MANIFEST, path.join(folder, MANIFEST)]]) };
  const findings = new Findings();
  const manifest = await readManifest(tree, findings).catch((error: unknown) => {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  });
  if (manifest === undefined) return undefined;
  const { document, namespaces } = manifest;
  return parseExtension(new Scope({ document, tree, findings }), namespaces).displayName;
}
