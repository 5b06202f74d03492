import { compile } from '@farero/base';
import { OptionsExtensionSchema } from './options.schema.ts';

export const validateOptionsExtension = compile(OptionsExtensionSchema);
