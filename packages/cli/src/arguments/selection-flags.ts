import type { Command, OptionValues } from '@commander-js/extra-typings';
import { settings } from './values.ts';

export interface SelectionFlags {
  here?: true;
  status?: string;
  workflow?: string;
  label?: Record<string, string>;
  since?: string;
  search?: string;
  engine?: string;
}

export function withSelectionFlags<Args extends unknown[], Flags extends OptionValues>(
  command: Command<Args, Flags>,
): Command<Args, Flags & SelectionFlags> {
  command
    .option('--here', 'only runs of this repository')
    .option('--status <STATUS>', 'only runs with this status, such as running or failed')
    .option('--workflow <WORKFLOW>', 'only runs of this template or package')
    .option('--label <KEY=VALUE>', 'only runs with this label (repeatable)', settings)
    .option('--since <WHEN>', 'only runs started since then, such as 7d or 2026-03-31')
    .option('--search <TEXT>', 'only runs with these words in their objective or reports')
    .option('--engine <ENGINE>', 'only local runs, or all of those on temporal');
  return command;
}
