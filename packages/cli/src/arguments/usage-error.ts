import type { Command, CommanderError, CommandUnknownOpts } from '@commander-js/extra-typings';
import { FareroError, own, pageOf, suggest, tailOf, type ErrorCode } from '@farero/base';

const CODES: Record<string, ErrorCode> = {
  'commander.unknownOption': 'unknown-flag',
  'commander.missingArgument': 'missing-argument',
  'commander.optionMissingArgument': 'missing-argument',
  'commander.excessArguments': 'extra-argument',
  'commander.invalidArgument': 'bad-value',
  'commander.conflictingOption': 'conflicting-flags',
};

const MAX_MESSAGE_LENGTH = 400;

/** One of commander's complaints, with a stable code and a next step. */
export function usageError(error: CommanderError, command: Command): FareroError {
  const path = pathOf(command);
  if (error.code === 'commander.unknownCommand' || error.code === 'commander.help') {
    const names = command.commands.map((subcommand) => subcommand.name());
    const word = command.args.find((argument) => argument !== 'help');
    return word === undefined
      ? usage('missing-command', `${path} needs a command.`, `Choose from: ${names.join(', ')}.`)
      : usage('unknown-command', `${path} has no command ${word}.`, suggest(word, names, ''));
  }

  const [, complaint = '', suggestion] =
    /^error: (.*?)(?:\n\((Did you mean .*)\))?$/s.exec(error.message) ?? [];
  const sentence = complaint.charAt(0).toUpperCase() + complaint.slice(1).replace(/\.?$/, '.');
  const hint = suggestion ?? `Usage: ${path} ${command.usage()}. See more: ${path} --help`;
  return usage(own(CODES, error.code) ?? 'usage', sentence, hint);
}

function usage(code: ErrorCode, message: string, hint: string): FareroError {
  const half = MAX_MESSAGE_LENGTH / 2;
  const short =
    message.length > MAX_MESSAGE_LENGTH ? pageOf(message, 0, half).text + tailOf(message, half) : message;
  return new FareroError('usage', code, short, { hint });
}

function pathOf(command: CommandUnknownOpts): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}
