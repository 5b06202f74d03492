import { resolveHome } from '@farero/store';
import path from 'node:path';
import type { Installable } from '../../packages/providers/src/install/pinned-release.ts';
import { labFolder } from './folders.ts';

/** The lab's plain ACP agent. farero has no profile for it, so its pin is here. */
export const QWEN: Installable = {
  title: 'Qwen Code',
  npm: { name: '@qwen-code/qwen-code', version: '0.24.4' },
  command: ['qwen', '--acp'],
  node: 22,
};

/** A home folder that holds only Qwen Code, so that its pin changes without a new install of the other agents. */
export const qwenHome = resolveHome({ FARERO_HOME: path.join(labFolder, 'qwen') });
