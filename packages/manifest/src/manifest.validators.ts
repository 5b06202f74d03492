import { compile } from '@farero/base';
import { ManifestSchema, NamespacesSchema } from './manifest.schema.ts';

export const validateManifest = compile(ManifestSchema);
export const validateNamespaces = compile(NamespacesSchema);
