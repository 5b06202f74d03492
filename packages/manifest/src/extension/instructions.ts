import { countCharacters } from '@farero/base';
import { readText } from '../tree/read-file.ts';
import type { Extension } from './extension.schema.ts';
import { readFilePath } from './paths.ts';
import type { Scope } from './scope.ts';

/** The instructions of a role or a package, given inline or by file. */
export async function readInstructions(
  { instructions, instructionsFile }: Pick<Extension, 'instructions' | 'instructionsFile'>,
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
    const message = 'The instructions are empty.';
    source.error({ code: 'invalid-value', message, fix: 'Write some, or remove the key.' });
  } else if (countCharacters(text) > maxCharacters) {
    const message = `The instructions have ${countCharacters(text)} characters, over the limit of ${maxCharacters}.`;
    source.error({ code: 'invalid-value', message, fix: 'Move the detail into a skill.' });
  }
  return text;
}

async function readFile(declared: string, scope: Scope): Promise<string | undefined> {
  const file = readFilePath(declared, scope);
  const { tree, findings } = scope.reading;
  return file === undefined ? undefined : findings.accept(await readText(tree, file))?.text;
}
