import type { Command } from '@commander-js/extra-typings';
import type { Select } from './define.ts';

export function definePluginCommands(_group: Command, _select: Select): void {}
