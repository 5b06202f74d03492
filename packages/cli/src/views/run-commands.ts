import { plural } from '@farero/base';
import type { RunView } from '@farero/sdk';
import { dim, line, red, table, type Block } from '../output/blocks.ts';
import { commandWords } from './words.ts';

const MAX_SHOWN = 50;

export function commandList(commands: RunView['commands'], all: boolean): Block[] {
  if (commands.length === 0) return [];
  const shown = all ? commands : commands.slice(0, MAX_SHOWN);
  const rows = shown.map(({ task, plugin, command, args, status, reason }) => [
    dim(task),
    `${plugin}/${command}`,
    status,
    [commandWords(args), reason === undefined ? '' : red(` ${reason}`)],
  ]);
  const more = commands.length - shown.length;
  return [
    table(rows, { indent: 2 }),
    ...(more > 0 ? [line(dim(`  … and ${plural(more, 'more command')}, which --all shows`))] : []),
  ];
}
