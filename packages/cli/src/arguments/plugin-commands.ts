import { InvalidArgumentError, type Command } from '@commander-js/extra-typings';
import type * as Keys from '../commands/keys.ts';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';

const NAME = ['<NAME>', 'an installed package'] as const;
const KEY = ['[KEY]', "the key's name, if the package has several; never its value"] as const;

export function definePluginCommands(group: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/plugin-commands.ts'));

  group
    .command('run')
    .description("run one of a package's commands")
    .argument(...NAME)
    .argument('<COMMAND>', 'a command that its guide lists')
    .option('--inputs <JSON>', 'the inputs, as a JSON object')
    .addHelpText('after', examples([`plugins run my-team greet --inputs '{"name":"Ada"}'`, 'Run it here']))
    .action((name, command, { inputs }) => call(({ run }) => run(name, command, inputs)));

  group
    .command('guide')
    .description("read a package's commands and skills as an agent does")
    .argument(...NAME)
    .argument('[SKILL]', 'a skill to read')
    .option('--file <PATH>', "another file in the skill's folder")
    .option('--offset <N>', 'where the page begins', wholeNumber)
    .option('--max-chars <N>', 'the size of the page, from 1000 to 40000 (default: 8000)', wholeNumber)
    .addHelpText(
      'after',
      examples(
        ['plugins guide my-team', 'See what is available'],
        ['plugins guide my-team review', 'Read a skill'],
      ),
    )
    .action((plugin, skill, { file, offset, maxChars }) =>
      call(({ guide }) => guide({ plugin, skill, file, offset, max_chars: maxChars })),
    );

  defineKeys(group, select);
}

function defineKeys(parent: Command, select: Select): void {
  const load = (): Promise<typeof Keys> => import('../commands/keys.ts');
  const group = parent
    .command('keys')
    .description("set, remove and list the keys of a package's commands")
    .helpCommand(false)
    .addHelpText('after', examples(['plugins keys set my-team apiKey', 'Type a key at a hidden prompt']));

  group
    .command('set')
    .description('save a key, from a hidden prompt or stdin')
    .argument(...NAME)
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
      const vet = async (): Promise<unknown> => (await load()).vet(name, key);
      select(Object.assign(async () => (await load()).set(name, key), { vet }));
    });

  group
    .command('unset')
    .description('delete a key')
    .argument(...NAME)
    .argument(...KEY)
    .addHelpText('after', examples(['plugins keys unset my-team apiKey', 'Delete it']))
    .action((name, key) => lazily(select, load)(({ unset }) => unset(name, key)));

  group
    .command('list')
    .description('show which keys are set and where, and no value')
    .argument(...NAME)
    .addHelpText('after', examples(['plugins keys list my-team', 'See what is missing']))
    .action((name) => lazily(select, load)(({ list }) => list(name)));
}

function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}
