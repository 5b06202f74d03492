import { Option, type Command } from '@commander-js/extra-typings';
import { lazily, type Select } from './define.ts';
import { examples } from './examples.ts';
import { RUN } from './flags.ts';

export function defineExport(group: Command, select: Select): void {
  const call = lazily(select, () => import('../commands/export-run.ts'));
  const format = new Option('--format <FORMAT>', "by default from the file's extension, or else markdown");

  group
    .command('export')
    .description('write a run as Markdown, JSON or one HTML page')
    .argument(...RUN)
    .addOption(format.choices(['markdown', 'json', 'html'] as const))
    .option('--out <FILE>', 'write to this file instead of stdout')
    .option('--transcripts', "add the agents' conversations, which JSON always has")
    .addHelpText(
      'after',
      examples(
        ['runs export last', 'Print Markdown for a pull request'],
        ['runs export last --out run.html', 'Save a page to share'],
      ),
    )
    .action((run, flags) => call(({ exportRun }, output) => exportRun(run, flags, output)));
}
