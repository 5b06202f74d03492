import type { Command } from '@commander-js/extra-typings';
import type { Select } from './define.ts';

export function defineMcp(_program: Command, _select: Select): void {}
