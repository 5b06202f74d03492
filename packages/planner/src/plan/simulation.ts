import path from 'node:path';
import { parseScript } from '@farero/agents';
import { FareroError, messageOf } from '@farero/base';
import { findRole } from '@farero/roles';
import type { Plan } from '@farero/workflows';
import { runChecker } from '../checker/run-checker.ts';
import { readUpTo } from './read-up-to.ts';

const MAX_SCRIPT_BYTES = 32 * 1024 * 1024;
/** Only a larger script could block the engine for long enough to need the checker's process. */
const MAX_IN_PROCESS_BYTES = 64 * 1024;
const MAX_UNKNOWN_ROLES_SHOWN = 20;

/** The script is frozen into the plan, so that a resumed run plays the same one. */
export async function readSimulation(
  cwd: string,
  script: true | string,
  selectors: string[],
  warn: (text: string) => void,
): Promise<Plan['simulate']> {
  if (script === true) return {};
  const bytes = await readScript(path.resolve(cwd, script));
  for (const warning of describeUnknownRoles(await readRoleNames(bytes, script), selectors))
    warn(`${script} has steps for ${warning}`);
  return { script: new TextDecoder().decode(bytes) };
}

function describeUnknownRoles(names: string[], selectors: string[]): string[] {
  const warnings: string[] = [];
  for (const name of names) {
    const found = findRole(name, selectors);
    if (found.ok) continue;
    if (warnings.length === MAX_UNKNOWN_ROLES_SHOWN)
      return [...warnings, 'more names that are no roles of this run.'];
    warnings.push(`${name}, which is no role of this run. ${found.problem.hint}`);
  }
  return warnings;
}

async function readRoleNames(bytes: Uint8Array, file: string): Promise<string[]> {
  if (bytes.length <= MAX_IN_PROCESS_BYTES) return Object.keys(parseScript(bytes, file).roles);
  const answer = await runChecker({ type: 'script', file }, bytes);
  if ('value' in answer) return answer.value;
  const { fault, hint = `Make ${file} smaller.`, details = { diagnostics: [] } } = answer;
  throw new FareroError('refused', 'invalid-script', fault, { hint, details });
}

async function readScript(file: string): Promise<Uint8Array> {
  try {
    return await readUpTo(file, MAX_SCRIPT_BYTES, 'it is over the limit of 32 MiB');
  } catch (cause) {
    throw new FareroError(
      'usage',
      'unreadable-script',
      `The script ${file} cannot be read: ${messageOf(cause)}`,
      {
        hint: 'A word after --simulate is the path of a script. Put the text of the task before the flag.',
        cause,
      },
    );
  }
}
