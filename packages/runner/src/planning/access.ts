import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { FareroError } from '@farero/base';
import { probeSandbox } from '@farero/sandbox';
import type { Settings } from '@farero/store';
import type { Enforcement } from '@farero/workflows';
import type { SandboxMode } from '../api/options.ts';

/** The usual download caches, and no folder that holds programs or settings. */
const PACKAGE_CACHES = [
  '.npm/_cacache',
  '.npm/_logs',
  '.cache/pip',
  '.cache/uv',
  '.cache/yarn',
  '.cache/pnpm',
  '.cache/go-build',
  '.cargo/registry',
  'go/pkg/mod',
  '.m2/repository',
  '.gradle/caches',
];

export function sandboxMode(
  { user, project }: Settings,
  asked: SandboxMode | undefined,
  onlyBuiltIn: boolean,
): SandboxMode {
  return asked ?? project.sandbox ?? user.sandbox ?? (onlyBuiltIn ? 'auto' : 'required');
}

export async function chooseEnforcement(
  mode: SandboxMode,
  warn: (text: string) => void,
): Promise<Enforcement> {
  if (mode === 'off') return 'copy';
  const sandbox = await probeSandbox();
  if (sandbox.available) return 'os';
  if (mode === 'required') {
    throw new FareroError('refused', 'no-sandbox', `There is no working sandbox. ${sandbox.reason}`, {
      hint: `${sandbox.fix} Or go without one, with --sandbox auto: writes are then diverted and detected, not prevented.`,
    });
  }
  warn(
    `There is no working sandbox, so writes by read-only roles are diverted and detected, not prevented. ${sandbox.fix}`,
  );
  return 'copy';
}

export function writableFolders({ user }: Settings): string[] {
  return (
    user.writable ??
    PACKAGE_CACHES.map((cache) => path.join(homedir(), cache)).filter((cache) => existsSync(cache))
  );
}
