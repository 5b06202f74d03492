import { realpath } from 'node:fs/promises';
import path from 'node:path';
import {
  codeOf,
  FareroError,
  hasCode,
  messageOf,
  parseDocument,
  replaceFile,
  type Diagnostic,
} from '@farero/base';
import { makeFolder } from '../make-folder.ts';
import { explainStoreFailure } from '../store-failure.ts';
import { editText, type SettingsEdit } from './edit-text.ts';
import { readSettingsFile } from './load.ts';
import { isPresent } from './locate.ts';
import { withFileLock } from './lock.ts';
import { parseProjectSettings, parseUserSettings } from './parse.ts';
import { MAX_FILE_BYTES, projectReader, userReader, type Reader } from './readers.ts';
import { refuseSettings } from './refusal.ts';
import type { Settings, SettingsKind } from './settings.ts';

const BOM = '\uFEFF';

/** The edited file's settings under its kind, to be spread over those loaded before. */
export type EditedSettings = Partial<Pick<Settings, 'user' | 'project'>>;

/**
 * Makes all of the edits or none, creating the file if need be, and keeps the rest as its author wrote it.
 * `check` sees the result before it is written, while no other edit can happen, and may throw to stop it.
 * `hidden` is the folder that a project file may not read from.
 */
export async function editSettings(
  file: string,
  kind: SettingsKind,
  edits: readonly SettingsEdit[],
  check?: (edited: EditedSettings) => void | Promise<void>,
  hidden?: string,
): Promise<void> {
  const read = kind === 'user' ? userReader(file) : projectReader(file, hidden);
  const parse = async (bytes: Uint8Array): Promise<EditedSettings> =>
    kind === 'user'
      ? { user: await parseUserSettings(file, bytes, read) }
      : { project: await parseProjectSettings(file, bytes, read) };
  try {
    // Refuses a link that leads out of the repository before a lock is put beside its target.
    await readText(file, read);
    makeFolder(path.dirname(file));
    const target = (await isPresent(file)) ? await realpath(file) : file;
    await withFileLock(target, async (confirmLock) => {
      const before = await readText(file, read);
      const after = edits.reduce(editText, before.text);
      const bytes = Buffer.from(before.bom + after);
      if (bytes.length > MAX_FILE_BYTES) throw tooLarge(file);

      const edited = await parse(bytes).catch(async (error: unknown) => {
        // If the file was invalid before the edit, throw that error, whose line numbers are right.
        await parse(Buffer.from(before.text));
        throw withoutLines(error);
      });
      await check?.(edited);
      confirmLock();
      if (after !== before.text) await replaceFile(target, bytes, kind === 'user' ? 0o600 : 0o666);
    });
  } catch (error) {
    throw kind === 'user' ? explainStoreFailure(file, error) : explainProjectFailure(file, error);
  }
}

/** Checks only the syntax, since the edit may be what corrects an invalid setting. */
async function readText(file: string, read: Reader): Promise<{ bom: string; text: string }> {
  if (!(await isPresent(file))) return { bom: '', text: '{}\n' };
  const bytes = await readSettingsFile(file, read);
  const parsed = parseDocument(bytes, { file, comments: true });
  if (!parsed.ok) throw refuseSettings(parsed.diagnostics);
  const text = Buffer.from(bytes).toString();
  return text.startsWith(BOM) ? { bom: BOM, text: text.slice(1) } : { bom: '', text };
}

/** Drops the line numbers, which refer to edited text that was never saved. */
function withoutLines(error: unknown): unknown {
  if (!hasCode(error, 'invalid-settings')) return error;
  const diagnostics = error.details.diagnostics as Diagnostic[];
  return refuseSettings(diagnostics.map(({ line: _, ...diagnostic }) => diagnostic));
}

function tooLarge(file: string): FareroError {
  const message = `This would take ${file} over the limit of 1 MiB.`;
  const hint = 'Keep long instructions in a file, and name it in instructionsFile.';
  return new FareroError('refused', 'settings-too-large', message, { hint });
}

function explainProjectFailure(file: string, error: unknown): unknown {
  if (!/^E[A-Z]+$/.test(codeOf(error) ?? '')) return error;
  return new FareroError('refused', 'project-unwritable', `${file} cannot be saved (${messageOf(error)}).`, {
    hint: "Check the folder's permissions and the disk's free space, or leave out --project.",
    cause: error,
  });
}
