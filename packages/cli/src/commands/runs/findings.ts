import { text } from 'node:stream/consumers';
import { Option, type Command } from '@commander-js/extra-typings';
import { printableJson } from '@farero/base';
import { examples } from '../../arguments/examples.ts';
import { RUN } from '../../arguments/flags.ts';
import type { Select } from '../../job.ts';
import { stdout } from '../../output/channel.ts';
import { findingsView } from '../../views/findings.ts';

export function defineFindings(group: Command, select: Select): void {
  group
    .command('findings')
    .description("list a run's findings, and who raised each")
    .argument(...RUN)
    .addOption(new Option('--format <FORMAT>', 'by default text').choices(['text', 'json', 'sarif'] as const))
    .addHelpText(
      'after',
      examples(
        ['runs findings last', 'Read them, the most serious first'],
        ['runs findings last --format sarif > review.sarif', 'Save them for a code-scanning service'],
      ),
    )
    .action((run, { format = 'text' }) =>
      select(async ({ farero, reporter }) => {
        const id = await farero.runs.findToRead(run);
        const findings = await farero.runs.findings(id);
        if (format === 'text') return { fields: { id, findings }, stdout: findingsView(findings) };
        const document =
          format === 'json'
            ? `${printableJson(findings, true)}\n`
            : await text(farero.runs.export(id, { format }));
        if (!reporter.json) await stdout.printOwn(document);
        return { fields: { id, findings, ...(format === 'sarif' && { text: document }) } };
      }),
    );
}
