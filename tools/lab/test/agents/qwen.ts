import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { FARERO } from '../../../../packages/cli/test/support/farero.ts';
import { installedProgram } from '../../../../packages/providers/src/install/pinned-release.ts';
import { blocksOf } from '../../../docs/test/pages.ts';
import { QWEN, qwenHome } from '../../qwen.ts';
import { setUpBench } from '../support/bench.ts';
import { opencode } from './opencode.ts';

export const MODEL = 'qwen3-coder';
const DOCUMENTED_ADDRESS = 'http://127.0.0.1:11434';

export const tools = {
  engine: (name, input) => ({ name: `mcp__farero__${name}`, input }),
  shell: (command) => ({ name: 'run_shell_command', input: { command } }),
  create: (file_path, new_string) => ({ name: 'edit', input: { file_path, old_string: '', new_string } }),
};

/** A bench on which Qwen Code was added by the manual's own commands. `edit` may change them first. */
export async function setUpQwen(edit = (commands) => commands) {
  const wire = { ...opencode.wire };
  const pointAt = () => ({ shell: { OPENAI_API_KEY: 'dummy-qwen-key' } });
  const bench = await setUpBench([{ name: 'qwen', wire, pointAt }], { add: false });
  const mock = bench.mocks.qwen;
  bench.write(path.join(bench.home, 'settings.json'), {});
  const farero = bench.write('../bin/farero', `#!/bin/sh\nexec '${process.execPath}' '${FARERO}' "$@"\n`);
  chmodSync(farero, 0o755);
  const folders = [farero, installedProgram(qwenHome, QWEN)].map((program) => path.dirname(program));
  bench.env.PATH = [...folders, bench.env.PATH].join(':');

  const blocks = blocksOf('docs/agents.md').map(({ code }) => code);
  expect(blocks).toContain(`npm install -g ${QWEN.npm.name}@${QWEN.npm.version}\n`);
  const commands = blocks.find((code) => code.includes('providers add qwen'));
  const added = await bench.launch('sh', ['-ec', edit(commands).replace(DOCUMENTED_ADDRESS, mock.url)]);
  expect(added.exitCode, added.stderr).toBe(0);
  /** Has `answer` answer the requests that offer no tools, such as the one for a summary. */
  const onAside = (answer) => (wire.aside = (_, response) => answer(response));
  return { ...bench, mock, onAside };
}
