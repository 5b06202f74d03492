import { open } from 'node:fs/promises';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { FARERO, type Machine } from './farero.ts';

/** An ACP agent that any machine has. Its models are `lead`, `reviewer` and `skeptic`. */
export const AGENT = [process.execPath, path.join(path.dirname(FARERO), 'offline-agent.js')];

/** Writes the package `team`, whose template `build` has a `lead` and a `helper`. Gives its folder. */
export function writeTeam(machine: Machine, { extension = {}, ...manifest }: Record<string, unknown> = {}) {
  const file = machine.write('team/plugin.json', {
    $schema: 'https://agent-plugins.org/schemas/1.0.0/plugin.schema.json',
    name: 'team',
    version: '1.0.0',
    ...manifest,
    extensions: {
      'ai.farero': {
        version: '0.1',
        config: { depth: { type: 'integer', minimum: 1, maximum: 9, default: 2 } },
        roles: {
          lead: { instructions: 'Lead.', delegation: true, models: [{ model: 'sonnet' }] },
          helper: {
            instructions: 'Help.',
            readOnly: true,
            concurrent: true,
            models: [{ model: 'opus' }, { model: 'haiku' }],
          },
        },
        workflows: { build: { roles: ['lead', 'helper'], objective: 'Build it.' } },
        ...(extension as object),
      },
    },
  });
  return path.dirname(file);
}

/** The arguments that start `team/build` with the simulated agent playing these steps. A lead with no delegation says why. */
export function scripted(
  machine: Machine,
  roles: Record<string, object[]>,
  manifest?: Record<string, unknown>,
) {
  const isAlone = roles.lead?.every((step) => step.call !== 'delegate_task');
  const script = machine.write('script.json', {
    roles: isAlone ? { ...roles, lead: [alone, ...roles.lead] } : roles,
  });
  const from = writeTeam(machine, manifest);
  return ['workflows', 'start', 'team/build', '--from', from, '--simulate', script, '--sandbox', 'off'];
}

export const alone = { call: 'submit_result', arguments: { outcome: 'success', alone: 'It is a test.' } };
export const delegate = { call: 'delegate_task', arguments: { role: 'helper', prompt: 'Look.' } };
export const askUser = (question: string) => [
  { call: 'ask_user', arguments: { question } },
  { wait: 'prompt' },
];

/** A step that holds its agent until the test lets it go. */
export async function createGate(machine: Machine) {
  const fifo = path.join(machine.root, 'gate');
  await machine.launch('mkfifo', [fifo]);
  return {
    step: { run: ['cat', fifo] },
    /** Resolves once an agent is at the gate, with the function that lets it through. */
    async reached() {
      const handle = await open(fifo, 'w');
      onTestFinished(() => handle.close());
      return () => handle.close();
    },
  };
}
