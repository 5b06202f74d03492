import { FareroError } from '@farero/base';
import type { FrontEnd } from '@farero/sdk';
import * as z from 'zod';
import type { RunCache } from './run-cache.ts';

export interface Context {
  farero: FrontEnd;
  runCache: RunCache;
  /** Aborts if the page stops waiting for the answer. */
  signal: AbortSignal;
}

/** Something that the page can ask for. */
export interface Procedure<Input = unknown, Output = unknown> {
  input: z.ZodType<Input>;
  call(context: Context, input: unknown): Promise<Output>;
}

export function procedure<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  answer: (context: Context, input: z.infer<z.ZodObject<Shape>>) => Output | Promise<Output>,
): Procedure<z.infer<z.ZodObject<Shape>>, Output> {
  const input = z.object(shape);
  return {
    input,
    call: async (context, given) => {
      const parsed = input.safeParse(given);
      if (parsed.success) return answer(context, parsed.data);
      const hint = 'Correct it, and try again.';
      throw new FareroError('usage', 'bad-value', z.prettifyError(parsed.error), { hint });
    },
  };
}
