import type { Job, Outcome } from '../outcome.ts';

/** How a command's action hands over the job that the arguments ask for. */
export type Select = (job: Job) => void;

/** Selects jobs from a module that is loaded only when one of them is carried out. */
export function lazily<Module>(
  select: Select,
  load: () => Promise<Module>,
): (call: (module: Module, format: { json: boolean }) => Outcome | Promise<Outcome>) => void {
  return (call) => select(async (format) => call(await load(), format));
}
