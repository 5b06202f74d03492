import { expect, test } from 'vitest';
import { createMachine } from '../support/farero.ts';

test('bash completes commands and flags, past the flags that are there', async () => {
  const machine = createMachine();
  const { stdout: script } = await machine.run(['completion', 'bash']);
  const complete = async (typed) => {
    const ask = 'COMP_WORDS=(farero "$@"); COMP_CWORD=$#; _farero; echo "${COMPREPLY[*]}"';
    return (await machine.launch('bash', ['-c', script + ask, 'bash', ...typed.split(' ')])).stdout.trim();
  };
  expect(await complete('wor')).toBe('workflows worker');
  expect(await complete('-C . plugins keys ')).toBe('set unset list');
  expect(await complete('workflows start a/b --json --max-t')).toBe('--max-tasks --max-tokens');
  expect(await complete('plugins install ')).toBe('');
});
