import path from 'node:path';
import { bold, green, line, type Block } from '../output/blocks.ts';
import { tryNext } from './next-steps.ts';
import { commandWords } from './words.ts';

export function initView(folder: string, name: string, files: string[]): Block[] {
  const [source, script] = [commandWords([folder]), commandWords([path.join(folder, 'simulate.json')])];
  return [
    line(green('✓ '), 'Wrote ', bold(name), ` in ${folder}`),
    ...files.map((file) => line(`  ${file}`)),
    ...tryNext([
      [`plugins validate ${source}`, 'check it'],
      [`workflows start ${name}/triage --from ${source} --simulate ${script}`, 'try it with no model'],
      [`plugins install ${source}`, 'install it'],
      [`plugins run ${name} notes`, 'run its command'],
    ]),
  ];
}
