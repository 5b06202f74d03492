import path from 'node:path';
import type { Command } from '@commander-js/extra-typings';
import { examples } from '../../arguments/examples.ts';
import { count, each, settings } from '../../arguments/values.ts';
import type { Select } from '../../job.ts';
import { facts, line } from '../../output/blocks.ts';
import { diagnosticLines } from '../../views/diagnostics.ts';
import { addedView, directoryList, searchView, signedView } from '../../views/directories.ts';
import { packageTitle } from '../../views/validation.ts';

const SIGN = 'plugins directory sign site --url https://example.com/plugins --key team.pem';
const ADD = 'plugins directory add team https://example.com/plugins/index.json --key ID=KEY';

export function defineSources(group: Command, select: Select): void {
  group
    .command('pack')
    .description('write a package as an archive; the same files give the same bytes')
    .argument('<DIR>', "the package's folder")
    .requiredOption('--out <FILE>', 'the .tgz file to write')
    .addHelpText(
      'after',
      examples(['plugins pack ./my-team --out my-team.tgz', 'Make an archive to publish']),
    )
    .action((folder, { out }) =>
      select(async ({ farero: { plugins } }) => {
        const packed = await plugins.pack(folder, out);
        const checksums = facts(
          [
            ['SHA-256', packed.sha256],
            ['Digest', packed.digest],
          ],
          2,
        );
        return {
          fields: packed,
          stdout: [line('Packed ', packageTitle(packed), ` into ${out}`), checksums],
          stderr: diagnosticLines(
            packed.diagnostics.map((fault) => ({ ...fault, file: path.join(folder, fault.file) })),
          ),
        };
      }),
    );

  group
    .command('search')
    .description('find packages in your signed directories')
    .argument('[WORDS...]', 'to look for in names and descriptions (default: list all)')
    .addHelpText('after', examples(['plugins search review', 'Find packages about reviews']))
    .action((words) =>
      select(async ({ farero }) => {
        const plugins = await farero.plugins.search(words.join(' '));
        return { fields: { plugins }, ...searchView(plugins) };
      }),
    );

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
    .action((name, url, { key }) =>
      select(async ({ farero: { plugins } }) => {
        const keys = Object.entries(key).map(([id, publicKey]) => ({ id, publicKey }));
        return { fields: await plugins.directories.add({ name, url, keys }), ...addedView(name) };
      }),
    );

  directory
    .command('remove')
    .description('stop trusting a directory; installed packages stay')
    .argument('<NAME>', 'the directory')
    .addHelpText('after', examples(['plugins directory remove team', 'Forget it and its keys']))
    .action((name) =>
      select(async ({ farero: { plugins } }) => {
        await plugins.directories.remove(name);
        return { fields: { name }, stdout: [line(`Removed the directory ${name}`)] };
      }),
    );

  directory
    .command('list')
    .description('list the directories that you trust')
    .addHelpText('after', examples(['plugins directory list', 'See their addresses and keys']))
    .action(() =>
      select(async ({ farero: { plugins } }) => {
        const directories = await plugins.directories.list();
        return { fields: { directories }, ...directoryList(directories) };
      }),
    );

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
    .action((folder, { url, key, days, withdraw }) =>
      select(async ({ farero: { plugins } }) => {
        const signed = await plugins.sign(folder, { url, key, days, withdraw });
        return { fields: signed, ...signedView(signed, key) };
      }),
    );
}
