import type { RunView } from '@farero/sdk';
import * as z from 'zod';
import { onWarning, withWarnings } from './warnings.ts';

const [text, texts] = [z.string(), z.array(z.string())];
const LIMITS = [
  'maxCost',
  'maxTokens',
  'timeoutMs',
  'maxTasks',
  'maxParallel',
  'idleTimeoutMs',
  'maxWaitMs',
] as const;

export const resumeOptions = {
  limits: z.partialRecord(z.enum(LIMITS), z.number()).optional(),
  allowHosts: texts.optional(),
};
export const followUpOptions = { ...resumeOptions, models: z.record(text, texts).optional() };
export const fixOptions = { ...followUpOptions, checks: texts.optional(), setup: text.optional() };

/** A run must not end with the console, so it always gets a process of its own. */
export const DETACHED = { detach: true, onWarning };

export function started(start: () => Promise<RunView>): Promise<{ id: string; warnings: string[] }> {
  return withWarnings(async () => ({ id: (await start()).id }));
}
