import { FareroError, own, quote, suggest } from '@farero/base';
import { checkValues, type Command, type FieldValue } from '@farero/manifest';
import type { GuidePackage } from '../config/config.ts';
import { findCommandProblem, type Caller } from '../guide/availability.ts';

/** Linux's limit for one argument. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

export interface PreparedCommand {
  /** With defaults filled in. */
  input: Record<string, FieldValue>;
  args: string[];
}

/** Builds a command's arguments from the inputs and the package's configuration. */
export function prepareCommand(
  pack: GuidePackage,
  name: string,
  given: Readonly<Record<string, unknown>>,
  caller: Caller,
): PreparedCommand {
  const command = requireCommand(pack, name, caller);
  const { values: input, problems } = checkValues(command.inputs, given);
  if (problems.length > 0) {
    const message = `The inputs do not suit ${name}. ${problems.map((problem) => problem.message).join(' ')}`;
    throw new FareroError('refused', 'invalid-input', message, {
      hint: problems.map((problem) => `${problem.name}: ${problem.fix}`).join(' '),
      details: { problems },
    });
  }
  const args = command.argv.flatMap((item) => {
    if (typeof item === 'string') return item;
    const [field, values] = 'input' in item ? [item.input, input] : [item.config, pack.config];
    const value = own(values, field);
    return value === undefined ? [] : asArgument(field, String(value));
  });
  return { input, args };
}

/** Refuses unless this caller can run the command now. */
export function requireCommand(pack: GuidePackage, name: string, caller: Caller): Command {
  const { name: plugin, package: declared } = pack.pinned;
  const command = own(declared.commands, name);
  if (command === undefined) {
    throw new FareroError('usage', 'unknown-command', `${plugin} has no command ${quote(name)}.`, {
      hint: suggest(name, Object.keys(declared.commands), 'It declares no command.'),
    });
  }
  const problem = findCommandProblem(pack, name, caller);
  if (problem === undefined) return command;
  throw new FareroError('refused', problem.code, `The command ${name} is unavailable. ${problem.reason}`, {
    hint: problem.fix ?? "The package's guide lists the commands that are available.",
  });
}

function asArgument(field: string, text: string): string {
  const fault =
    text.includes('\0') || !text.isWellFormed()
      ? 'it holds a zero byte or half a character'
      : Buffer.byteLength(text) > MAX_ARGUMENT_BYTES && `it is over ${MAX_ARGUMENT_BYTES} bytes`;
  if (fault === false) return text;
  throw new FareroError('refused', 'invalid-input', `${field} cannot be passed as an argument: ${fault}.`, {
    hint: 'Put such data in a file, and give its path.',
  });
}
