import { realpath, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { Option, type Command } from '@commander-js/extra-typings';
import { FareroError, own, quote, replaceFile, unwritable } from '@farero/base';
import type { ExportOptions } from '@farero/sdk';
import { examples } from '../../arguments/examples.ts';
import { RUN } from '../../arguments/flags.ts';
import type { Select } from '../../job.ts';
import { line } from '../../output/blocks.ts';
import { stdout } from '../../output/channel.ts';

type Format = ExportOptions['format'];

const FORMATS: Record<string, Format> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.json': 'json',
  '.html': 'html',
  '.htm': 'html',
  '.sarif': 'sarif',
};

export function defineExport(group: Command, select: Select): void {
  const formats = new Option('--format <FORMAT>', "by default from the file's extension, or else markdown");

  group
    .command('export')
    .description('write a run as Markdown, JSON, one HTML page or SARIF')
    .argument(...RUN)
    .addOption(formats.choices(['markdown', 'json', 'html', 'sarif'] as const))
    .option('--out <FILE>', 'write to this file instead of stdout')
    .option('--transcripts', "add the agents' conversations, which JSON always has")
    .addHelpText(
      'after',
      examples(
        ['runs export last', 'Print Markdown for a pull request'],
        ['runs export last --out run.html', 'Save a page to share'],
      ),
    )
    .action((run, { out, transcripts, format: given }) =>
      select(async ({ farero, reporter }) => {
        const format = given ?? (out === undefined ? 'markdown' : formatOf(out));
        const pieces = farero.runs.export(run, { format, transcripts });
        if (out !== undefined) {
          await saveFile(out, pieces);
          return {
            fields: { format, path: path.resolve(out) },
            stderr: [line(`Exported the run to ${out}`)],
          };
        }
        if (reporter.json) return { fields: { format, text: await text(pieces) } };
        for await (const piece of pieces) {
          await stdout.printOwn(piece);
          if (stdout.isClosed) break;
        }
        return {};
      }),
    );
}

function formatOf(file: string): Format {
  const format = own(FORMATS, path.extname(file).toLowerCase());
  if (format !== undefined) return format;
  throw new FareroError('usage', 'format-needed', `The name ${quote(file)} does not tell the format.`, {
    hint: 'End it with .md, .json, .html or .sarif, or give --format.',
  });
}

async function saveFile(file: string, pieces: AsyncIterable<string>): Promise<void> {
  try {
    const existing = await stat(file).catch(() => undefined);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) await writeFile(file, pieces);
    else await replaceFile(existing ? await realpath(file) : file, pieces, 0o666);
  } catch (cause) {
    throw unwritable(file, cause);
  }
}
