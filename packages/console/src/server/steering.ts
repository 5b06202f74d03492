import * as z from 'zod';
import { procedure } from './procedure.ts';
import { DETACHED, fixOptions, followUpOptions, resumeOptions, started } from './run-options.ts';

const [run, text] = [z.string(), z.string()];

export const steeringProcedures = {
  answer: procedure({ run, question: text, text }, async ({ farero }, { run, question, text }) => {
    await farero.runs.answer(run, question, text, DETACHED);
  }),
  send: procedure({ run, text }, async ({ farero }, { run, text }) => {
    await farero.runs.send(run, text);
  }),
  stop: procedure({ run, how: z.enum(['pause', 'cancel']) }, async ({ farero }, { run, how }) => {
    await farero.runs[how](run);
  }),
  resume: procedure({ run, ...resumeOptions }, ({ farero }, { run, ...options }) =>
    started(() => farero.runs.resume(run, { ...options, ...DETACHED })),
  ),
  followUp: procedure({ run, text, ...followUpOptions }, ({ farero }, { run, text, ...options }) =>
    started(() => farero.runs.continue(run, text, { ...options, ...DETACHED })),
  ),
  rerun: procedure({ run, ...followUpOptions }, ({ farero }, { run, ...options }) =>
    started(() => farero.runs.rerun(run, { ...options, ...DETACHED })),
  ),
  fix: procedure(
    { run, findings: z.array(text), ...fixOptions },
    ({ farero }, { run, findings, ...options }) =>
      started(() => farero.runs.fix(run, findings, { ...options, ...DETACHED })),
  ),
};
