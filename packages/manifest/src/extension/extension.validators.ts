import { compile } from '@farero/base';
import { ExtensionSchema, VersionSchema } from './extension.schema.ts';

export const validateExtension = compile(ExtensionSchema);
export const validateVersion = compile(VersionSchema);
