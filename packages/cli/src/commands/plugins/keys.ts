import type { Command } from '@commander-js/extra-typings';
import { decodeText, FareroError } from '@farero/base';
import type { ChosenKey, FrontEnd } from '@farero/sdk';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import { examples } from '../../arguments/examples.ts';
import { PACKAGE } from '../../arguments/flags.ts';
import type { Select } from '../../job.ts';
import type { Outcome } from '../../outcome.ts';
import { line } from '../../output/blocks.ts';
import { askSecret, canPrompt } from '../../terminal/prompt.ts';
import { keyList, keyRequest, keySaved } from '../../views/keys.ts';

const KEY = ['[KEY]', "the key's name, if the package has several; never its value"] as const;
/** Room for a byte-order mark and white space, which are no part of the key. */
const SLACK_BYTES = 1024;

export function defineKeys(parent: Command, select: Select): void {
  const group = parent
    .command('keys')
    .description("set, remove and list the keys of a package's commands and MCP servers")
    .helpCommand(false)
    .addHelpText('after', examples(['plugins keys set my-team apiKey', 'Type a key at a hidden prompt']));

  group
    .command('set')
    .description('save a key, from a hidden prompt or stdin')
    .argument(...PACKAGE)
    .argument(...KEY)
    // So that a value given by mistake gets a refusal that explains, and does not repeat it.
    .allowUnknownOption()
    .allowExcessArguments()
    .addHelpText(
      'after',
      examples(
        ['plugins keys set my-team apiKey', 'Type it at a hidden prompt'],
        ['plugins keys set my-team apiKey < key.txt', 'Read it from a file or a pipe'],
      ),
    )
    .action((name, key, _flags, command) => {
      if (command.args.length > 2 || command.args.some((word) => word.startsWith('-'))) {
        command.error("error: give only NAME and KEY: a key's value is asked for, or read from stdin", {
          code: 'commander.excessArguments',
        });
      }
      // A person may have typed the value where a name belongs, so the names are checked before anything is stored.
      select(({ farero }) => setKey(farero, name, key), {
        precheck: ({ plugins }) => plugins.keys.describe(name, key),
      });
    });

  group
    .command('unset')
    .description('delete a key')
    .argument(...PACKAGE)
    .argument(...KEY)
    .addHelpText('after', examples(['plugins keys unset my-team apiKey', 'Delete it']))
    .action((name, key) =>
      select(async ({ farero: { plugins } }) => {
        const status = await plugins.keys.unset(name, key);
        return {
          fields: { name, ...status },
          stdout: [line(`The key ${status.key} of ${name} is now unset.`)],
        };
      }),
    );

  group
    .command('list')
    .description('show which keys are set and where, and no value')
    .argument(...PACKAGE)
    .addHelpText('after', examples(['plugins keys list my-team', 'See what is missing']))
    .action((name) =>
      select(async ({ farero: { plugins } }) => {
        const keys = await plugins.keys.list(name);
        return { fields: { name, keys }, ...keyList(name, keys) };
      }),
    );
}

async function setKey(
  { plugins: { keys } }: FrontEnd,
  name: string,
  key: string | undefined,
): Promise<Outcome> {
  const chosen = await keys.describe(name, key);
  const value = canPrompt() ? await askSecret(keyRequest(name, chosen)) : await readPiped(chosen);
  const status = await keys.set(name, chosen.key, value);
  return { fields: { name, ...status }, ...keySaved(name, status) };
}

async function readPiped({ key, maxBytes }: ChosenKey): Promise<string> {
  if (process.stdin.isTTY) {
    throw new FareroError('usage', 'cannot-prompt', `Cannot ask for ${key} without showing what is typed.`, {
      hint: 'Leave stderr on the terminal, or pipe the value in.',
    });
  }
  const hint = 'Give the key alone, as UTF-8 text. Nothing was changed.';
  const bytes = await getStreamAsBuffer(process.stdin, { maxBuffer: maxBytes + SLACK_BYTES }).catch(
    (error: unknown) => {
      if (!(error instanceof MaxBufferError)) throw error;
      // Without its cause, which holds what was read.
      const message = `The value for ${key} is over its limit of ${maxBytes} bytes.`;
      throw new FareroError('refused', 'key-too-large', message, { hint });
    },
  );
  const decoded = decodeText(bytes, 'stdin');
  if (decoded.ok) return decoded.text;
  throw new FareroError('refused', 'not-utf8', `The value for ${key} is not UTF-8 text.`, { hint });
}
