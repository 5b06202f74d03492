import { randomUUID } from 'node:crypto';
import { chmod, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { codeOf, FareroError, own, quote } from '@farero/base';
import type { ExportOptions } from '@farero/runner';
import type { Outcome } from '../outcome.ts';
import { line } from '../output/blocks.ts';
import { stdout } from '../output/channel.ts';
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
      await save(out, pieces);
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

async function save(file: string, pieces: AsyncIterable<string>): Promise<void> {
  try {
    const existing = await stat(file).catch(() => undefined);
    // A pipe or a device is written to, never replaced.
    if (existing && !existing.isFile()) await writeFile(file, pieces);
    else await replace(existing ? await realpath(file) : file, pieces, existing?.mode);
  } catch (cause) {
    if (cause instanceof FareroError || codeOf(cause) === undefined) throw cause;
    throw new FareroError('failed', 'unwritable', `${file} cannot be written (${String(codeOf(cause))}).`, {
      hint: 'Check the path, its permissions and the free space.',
      cause,
    });
  }
}

/** In one step, so that a failure leaves an earlier file as it was. */
async function replace(file: string, pieces: AsyncIterable<string>, mode: number | undefined): Promise<void> {
  const draft = path.join(path.dirname(file), `.farero-${randomUUID()}`);
  try {
    await writeFile(draft, pieces, { mode, flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
