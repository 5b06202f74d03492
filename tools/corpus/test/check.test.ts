import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { extended, packageFolder } from '../../../packages/manifest/test/fixture.ts';

test('names each package that differs from its expected result, and fails', async () => {
  const corpus = packageFolder({
    'a/plugin.json': extended({ commands: { run: { runtime: 'node', entry: './bin/run.mjs' } } }),
    'agent-files/claude/reader.md': '---\ntools: Read\n---\nRead.',
    'agent-files/claude/writer.md': '---\ntools: Edit\n---\nWrite.',
    'agent-files/plugins/kit/agents/lost.md': 'Its plugin has no manifest.',
    'expected.json': [
      { path: 'a', exit: 0, commands: ['run'], standIn: ['bin/run.mjs'] },
      { path: 'a', exit: 0, commands: ['run'] },
    ],
  });
  const script = path.join(import.meta.dirname, '../check.ts');
  const { stdout, exitCode } = await execa(process.execPath, ['--import', 'tsx', script, corpus], {
    extendEnv: false,
    env: { PATH: process.env.PATH },
    reject: false,
  });
  expect(stdout).toContain('exit: expected 0, got 3');
  expect(stdout).toContain('commands: expected [run], got []');
  expect(stdout).toContain('1 of 2 packages');
  expect(stdout).toContain('claude/writer.md\n  readOnly is false.');
  expect(stdout).toContain('1 of 3 agent files');
  expect(exitCode).toBe(1);
});
