import type { Grants } from '@farero/workflows';
import type { Settings, UserSettings } from './settings.ts';

export type SandboxMode = 'required' | 'auto' | 'off';

export function sandboxMode(
  { user, project }: Settings,
  asked: SandboxMode | undefined,
  onlyBuiltIn: boolean,
): SandboxMode {
  return asked ?? project.sandbox ?? user.sandbox ?? (onlyBuiltIn ? 'auto' : 'required');
}

/** What the user's settings grant to every sandbox. */
export function grantsOf({ readable = [], writable = [], hosts = [], passEnv = [] }: UserSettings): Grants {
  return { readable, writable, hosts, passEnv };
}
