import { compile } from '@farero/base';
import { anyStep, outline, step } from './script.schema.ts';

export const isOutline = compile(outline);
export const isAnyStep = compile(anyStep);
export const isStep = compile(step);
