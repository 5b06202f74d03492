import path from 'node:path';
import { expect, test } from 'vitest';
import { probeSandbox } from '@farero/sandbox';
import { createMachine } from '../support/farero.ts';
import { askUser, scripted } from '../support/team.ts';

const canBreakSandbox = process.platform === 'linux' && (await probeSandbox()).available;

test.runIf(canBreakSandbox)(
  'a command that goes on from a stored run is offered no flag that it lacks',
  async () => {
    const machine = createMachine();
    await machine.json([...scripted(machine, { lead: askUser('Which?') }), '--sandbox', 'required']);
    const broken = machine.write('../bin/bwrap', '#!/bin/sh\nexit 1\n');
    await machine.launch('chmod', ['+x', broken]);
    const env = { PATH: `${path.dirname(broken)}:${machine.env.PATH}` };

    const cases = [
      ['no-sandbox', 'resume'],
      ['no-sandbox', 'answer', 'q1', 'This'],
      ['no-sandbox', 'continue', 'Go on'],
      ['no-sandbox', 'rerun'],
      ['objective-needed', 'continue', ' '],
    ];
    for (const [code, command, ...args] of cases) {
      const { error } = (await machine.json(['runs', command, 'last', ...args], { env })).receipt;
      const { stdout: help } = await machine.run(['runs', command, '--help']);
      const foreign = (error.hint.match(/--[a-z-]+/g) ?? []).filter((flag) => !help.includes(flag));
      expect([command, error.code, foreign]).toEqual([command, code, []]);
    }
  },
);
