import path from 'node:path';
import { text } from 'node:stream/consumers';
import { FareroError, own, quote } from '@farero/base';
import type { ExportOptions } from '@farero/sdk';
import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stdout } from '../output/channel.ts';
import { saveFile } from './save-file.ts';
import { withFarero } from './with-farero.ts';

type Format = ExportOptions['format'];

const FORMATS: Record<string, Format> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.json': 'json',
  '.html': 'html',
  '.htm': 'html',
};

export function exportRun(
  run: string,
  { out, transcripts, ...flags }: Partial<ExportOptions> & { out?: string },
  { json }: { json: boolean },
): Promise<Outcome> {
  const format = flags.format ?? (out === undefined ? 'markdown' : formatOf(out));
  return withFarero(async ({ runs }) => {
    const pieces = runs.export(run, { format, transcripts });
    if (out !== undefined) {
      await saveFile(out, pieces);
      return { fields: { format, path: path.resolve(out) }, stderr: [line(`Exported the run to ${out}`)] };
    }
    if (json) return { fields: { format, text: await text(pieces) } };
    for await (const piece of pieces) {
      await stdout.printOwn(piece);
      if (stdout.isClosed) break;
    }
    return {};
  });
}

function formatOf(file: string): Format {
  const format = own(FORMATS, path.extname(file).toLowerCase());
  if (format !== undefined) return format;
  throw new FareroError('usage', 'format-needed', `The name ${quote(file)} does not tell the format.`, {
    hint: 'End it with .md, .json or .html, or give --format.',
  });
}
