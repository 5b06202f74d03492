import { compile } from '@farero/base';
import { EnvelopeSchema, IndexSchema } from './index.schema.ts';

export const validateEnvelope = compile(EnvelopeSchema);
export const validateIndex = compile(IndexSchema);
