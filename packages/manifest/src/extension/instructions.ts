import { countCharacters } from '@farero/base';
import { readText } from '../tree/read-file.ts';
import { readFilePath } from './paths.ts';
import type { Scope } from './scope.ts';

interface Declaration {
  instructions?: string;
  instructionsFile?: string;
}

/** The instructions of a role or a package, given inline or by file. */
export async function readInstructions(
  { instructions, instructionsFile }: Declaration,
  scope: Scope,
  maxCharacters = Infinity,
): Promise<string | undefined> {
  const source = scope.at(instructionsFile === undefined ? 'instructions' : 'instructionsFile');
  if (instructions !== undefined && instructionsFile !== undefined) {
    const message = 'Both instructions and instructionsFile are set.';
    source.error({ code: 'conflicting-keys', message, fix: 'Keep one of the two.' });
    return undefined;
  }
  const text = instructionsFile === undefined ? instructions : await readFile(instructionsFile, source);
  if (text === undefined) return undefined;

  if (text.trim() === '') {
    source.error({
      code: 'invalid-value',
      message: 'The instructions are empty.',
      fix: 'Write some, or remove the key.',
    });
  } else if (countCharacters(text) > maxCharacters) {
    const message = `The instructions have ${countCharacters(text)} characters, over the limit of ${maxCharacters}.`;
    source.error({ code: 'invalid-value', message, fix: 'Move the detail into a skill.' });
  }
  return text;
}

async function readFile(declared: string, scope: Scope): Promise<string | undefined> {
  const file = readFilePath(declared, scope);
  if (file === undefined) return undefined;
  const read = await readText(scope.reading.tree, file);
  if (read.ok) return read.text;
  scope.reading.findings.add(read.diagnostics);
  return undefined;
}
