import { compile } from '@farero/base';
import { DescribedSchema, NamedSchema, OptionalKeysSchema } from './skill.schema.ts';

export const validateNamed = compile(NamedSchema);
export const validateDescribed = compile(DescribedSchema);
export const validateOptionalKeys = compile(OptionalKeysSchema);
