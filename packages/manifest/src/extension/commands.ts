import type { Command, Credential } from '../package.ts';
import type { DeclaredCommand, Extension } from './extension.schema.ts';
import { readField } from './fields.ts';
import { readFilePath } from './paths.ts';
import type { Scope } from './scope.ts';

const DEFAULT_LIMITS = { timeoutMs: 60_000, outputBytes: 262_144 };
const DEFAULT_CREDENTIAL_BYTES = 8192;

export function readCommand(command: DeclaredCommand, scope: Scope, extension: Extension): Command {
  const { argv = [], stdin: { credentials = [] } = {} } = command;
  argv.forEach((item, index) => {
    if (typeof item === 'string') return;
    if ('input' in item) scope.at('argv', index, 'input').checkReference('input', item.input, command.inputs);
    else scope.at('argv', index, 'config').checkReference('config field', item.config, extension.config);
  });
  scope.at('stdin', 'credentials').checkReferences('credential', credentials, extension.credentials);

  return {
    description: command.description,
    entry: readFilePath(command.entry, scope.at('entry')) ?? command.entry,
    workspace: command.workspace ?? 'none',
    platforms: [...new Set(command.platforms ?? (['darwin', 'linux', 'win32'] as const))],
    readOnly: command.readOnly ?? false,
    browser: Boolean(command.browser),
    inputs: scope.at('inputs').mapEntries(command.inputs, readField),
    argv,
    credentials,
    limits: { ...DEFAULT_LIMITS, ...command.limits },
    dataDestinations: command.dataDestinations ?? [],
  };
}

export function readCredential(credential: Partial<Credential>): Credential {
  return { required: false, maxBytes: DEFAULT_CREDENTIAL_BYTES, ...credential };
}
