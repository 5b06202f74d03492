import { checkDocument, nearest, parseDocument, quote, type JsonDocument } from '@farero/base';
import { placeOf, type Findings } from './findings.ts';
import type { Manifest } from './manifest.schema.ts';
import { validateManifest, validateNamespaces } from './manifest.validators.ts';
import { readBytes } from './tree/read-file.ts';
import type { Tree } from './tree/tree.ts';

export const MANIFEST = 'plugin.json';

// Listed here because the schema is not loaded at run time. The compiler checks the list.
const KEYS = Object.keys({
  $schema: true,
  name: true,
  version: true,
  description: true,
  author: true,
  homepage: true,
  repository: true,
  license: true,
  keywords: true,
  extensions: true,
} satisfies Record<keyof Manifest, true>);

export interface PortableManifest extends Pick<Manifest, 'name' | 'version' | 'description'> {
  document: JsonDocument;
  namespaces: string[];
}

/** Reads the part of `plugin.json` that every client shares. Gives nothing if the package must be rejected. */
export async function readManifest(tree: Tree, findings: Findings): Promise<PortableManifest | undefined> {
  const read = await readBytes(tree, MANIFEST);
  const { document } = findings.accept(read.ok ? parseDocument(read.bytes, { file: MANIFEST }) : read) ?? {};
  if (document === undefined) return undefined;
  warnOfUnknownKeys(document, findings);
  const checked = findings.accept(checkDocument(document, validateManifest));
  if (checked === undefined) return undefined;

  const { name, version, description, extensions } = checked.value;
  const namespaces = extensions === undefined ? [] : readNamespaces(document, findings);
  return namespaces && { name, version, description, document, namespaces };
}

function warnOfUnknownKeys(document: JsonDocument, findings: Findings): void {
  const { value } = document;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return;
  for (const key of Object.keys(value).filter((key) => !KEYS.includes(key))) {
    const meant = nearest(key, KEYS);
    findings.warn(placeOf(document, [key]), {
      code: 'unknown-key',
      message: `Unknown key ${quote(key)}. It is ignored.`,
      fix:
        meant === undefined
          ? "Remove it, or move it under its client's name in extensions."
          : `Did you mean ${meant}?`,
    });
  }
}

function readNamespaces(document: JsonDocument, findings: Findings): string[] | undefined {
  const checked = checkDocument(document, validateNamespaces, '/extensions');
  if (checked.ok) return Object.keys(checked.value);
  if (checked.diagnostics[0]?.pointer === '/extensions') {
    findings.addAsWarnings(checked.diagnostics, 'It is ignored.');
    return [];
  }
  findings.add(checked.diagnostics);
  return undefined;
}
