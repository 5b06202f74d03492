import type { Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { count, each, settings } from './values.ts';

const SIGN = 'plugins directory sign site --url https://example.com/plugins --key team.pem';
const ADD = 'plugins directory add team https://example.com/plugins/index.json --key ID=KEY';

export function definePluginSources(group: Command, select: Select): void {
  const callPack = lazily(select, () => import('../commands/pack.ts'));
  const call = lazily(select, () => import('../commands/directories.ts'));

  group
    .command('pack')
    .description('write a package as an archive; the same files give the same bytes')
    .argument('<DIR>', "the package's folder")
    .requiredOption('--out <FILE>', 'the .tgz file to write')
    .addHelpText(
      'after',
      examples(['plugins pack ./my-team --out my-team.tgz', 'Make an archive to publish']),
    )
    .action((folder, { out }) => callPack(({ pack }) => pack(folder, out)));

  group
    .command('search')
    .description('find packages in your signed directories')
    .argument('[WORDS...]', 'to look for in names and descriptions (default: list all)')
    .addHelpText('after', examples(['plugins search review', 'Find packages about reviews']))
    .action((words) => call(({ search }) => search(words.join(' '))));

  const directory = group
    .command('directory')
    .description('trust signed lists of packages, or publish one')
    .helpCommand(false)
    .addHelpText('after', examples([ADD, "Use your team's directory"]));

  directory
    .command('add')
    .description('trust a directory, or replace its address and keys')
    .argument('<NAME>', 'your name for it')
    .argument('<URL>', 'the https:// address of its index')
    .requiredOption('--key <ID=KEY>', 'a public key that may sign it, in base64 (repeatable)', settings)
    .addHelpText('after', examples([ADD, 'Trust it, with the key that its publisher gave you']))
    .action((name, url, { key }) => call(({ add }) => add(name, url, key)));

  directory
    .command('remove')
    .description('stop trusting a directory; installed packages stay')
    .argument('<NAME>', 'the directory')
    .addHelpText('after', examples(['plugins directory remove team', 'Forget it and its keys']))
    .action((name) => call(({ remove }) => remove(name)));

  directory
    .command('list')
    .description('list the directories that you trust')
    .addHelpText('after', examples(['plugins directory list', 'See their addresses and keys']))
    .action(() => call(({ list }) => list()));

  directory
    .command('sign')
    .description('write the signed index.json of a folder of archives')
    .argument('<DIR>', 'the folder of .tgz files that you will host')
    .requiredOption('--url <URL>', 'the https:// address that the folder will have')
    .requiredOption('--key <FILE>', 'the private key, outside DIR; made the first time')
    .option('--days <N>', 'how long the index is valid (default: 90)', count)
    .option('--withdraw <NAME@VERSION>', 'refuse this version from now on (repeatable)', each)
    .addHelpText(
      'after',
      examples(
        [SIGN, 'Publish the archives in site'],
        [`${SIGN} --withdraw my-team@1.0.0`, 'Take a version back'],
      ),
    )
    .action((folder, flags) => call(({ sign }) => sign(folder, flags)));
}
