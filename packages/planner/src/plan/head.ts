import { FareroError } from '@farero/base';
import type { PlanOptions } from './plan-options.ts';

/** The commit that a run is about, and where it gets what that commit must not decide. */
export type RunInput = Pick<PlanOptions, 'head' | 'base' | 'projectRef'>;

export function resolveInput({ head, base, projectRef, engine }: PlanOptions): RunInput {
  if (head !== undefined && engine === 'temporal') {
    throw new FareroError('usage', 'conflicting-flags', 'A run on Temporal cannot take --head.', {
      hint: 'Check that commit out and start the run there, or leave out --engine temporal.',
    });
  }
  return { head, base, projectRef };
}
