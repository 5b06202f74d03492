import { compile } from '@farero/base';
import { outline, script } from './script.schema.ts';

export const isOutline = compile(outline);
export const isScript = compile(script);
