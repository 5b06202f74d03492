import { readFile } from 'node:fs/promises';
import { own } from '@farero/base';
import { shortName } from '@farero/roles';
import { modelSetting } from '../shared/config-options.ts';
import { serve } from '../shared/serve.ts';
import type { Assignment } from '../shared/team.ts';
import { runWithoutScript } from './run-without-script.ts';
import { parseScript } from './parse-script.ts';
import { runScript, type Progress } from './run-script.ts';
import type { Step } from './script.schema.ts';

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const role = process.env.FARERO_ROLE ?? 'agent';
const model = process.env.FARERO_SIMULATE_MODEL ?? 'simulated';
const effort = process.env.FARERO_SIMULATE_EFFORT ?? 'medium';
const isAlone = process.env.FARERO_SIMULATE_ALONE !== undefined;

void serve<{ progress?: Progress; assignments?: Assignment[] }>({
  name: 'simulate',
  settings: () => ({
    model: modelSetting([model]),
    effort: { category: 'thought_level', value: effort, choices: [...EFFORTS, effort], open: true },
    fast: { category: 'model_config', value: 'off', choices: ['off', 'on'] },
  }),
  async takeTurn(turn, memory) {
    const steps = await readSteps(process.env.FARERO_SIMULATE_SCRIPT);
    if (steps !== undefined) return { progress: await runScript(turn, steps, memory?.progress) };
    return { assignments: await runWithoutScript(turn, role, isAlone ? [] : memory?.assignments) };
  },
});

async function readSteps(file: string | undefined): Promise<Step[] | undefined> {
  if (file === undefined) return undefined;
  const { roles } = parseScript(await readFile(file), file);
  return own(roles, role) ?? own(roles, shortName(role));
}
