// Runs the steps of action.yml as GitHub's runner would, for the few expressions and conditions that it uses.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import type { Machine } from '../../../../packages/cli/test/support/farero.ts';
import { root } from '../../../paths.mjs';

export const action = parse(readFileSync(path.join(root, 'action.yml'), 'utf8'));
/** These would change this machine or this checkout, or need GitHub. */
const LEFT_OUT = ['sandbox', 'install', 'upload'];

interface Job {
  github: object;
  inputs: Record<string, string>;
  /** Interrupts the step that is running, as cancelling the job does. */
  signal?: AbortSignal;
  /** Called after each step that passed, with its id and its outputs. */
  after?: (id: string, outputs: Record<string, string>) => void;
}

export async function runAction(machine: Machine, { github, inputs, signal, after }: Job) {
  const context = { github: { ...github, action_path: root }, inputs: {}, steps: {} };
  const lookUp = (name) => String(name.split('.').reduce((found, key) => found?.[key], context) ?? '');
  const fill = (text) => text.replace(/\$\{\{ ([\w.-]+) \}\}/g, (_, name) => lookUp(name));
  const holds = (condition) => {
    const [, name, operator, value] = /^always\(\) && ([\w.-]+) (==|!=) '(.*)'$/.exec(condition);
    return (lookUp(name) === value) === (operator === '==');
  };
  for (const [name, input] of Object.entries(action.inputs))
    context.inputs[name] = inputs[name] ?? fill(input.default ?? '');

  const summary = machine.write('../summary.md', '');
  let [exitCode, log, artifact] = [0, '', undefined];
  for (const step of action.runs.steps) {
    if (step.if ? !holds(step.if) : exitCode !== 0) continue;
    if (step.id === 'upload') artifact = fill(step.with.path);
    if (LEFT_OUT.includes(step.id)) continue;
    const output = machine.write(`../output-${step.id}`, '');
    const env = Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)]));
    const child = machine.launch('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
      cwd: fill(step['working-directory']),
      env: { ...env, GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary },
    });
    signal?.addEventListener('abort', () => child.kill('SIGINT'));
    const result = await child;
    log += result.stdout + result.stderr;
    exitCode ||= result.exitCode;
    const lines = [...readFileSync(output, 'utf8').matchAll(/^([\w-]+)=(.*)$/gm)];
    const outputs = Object.fromEntries(lines.map(([, name, value]) => [name, value]));
    context.steps[step.id] = { outputs, outcome: result.exitCode === 0 ? 'success' : 'failure' };
    if (result.exitCode === 0) after?.(step.id, outputs);
  }
  return {
    exitCode,
    log,
    summary: readFileSync(summary, 'utf8'),
    errorCode: fill(action.outputs['error-code'].value),
    artifact: artifact && existsSync(artifact) ? artifact : undefined,
  };
}
