import { writeFile } from 'node:fs/promises';
import { FareroError } from '@farero/base';
import type { CheckoutRecord } from '../checkout/record.ts';
import { gitErrorOf, tryGit } from '../git/git.ts';

/**
 * Every line of both texts, each after a space, `-` or `+`. Git compares, since it is fast and in another process.
 * All texts have one character for each byte, so that no difference is lost in decoding.
 */
export async function compareLines(record: CheckoutRecord, before: string, after: string): Promise<string[]> {
  if (before === after) return marked(' ', after);
  if (before === '' || after === '') return [...marked('-', before), ...marked('+', after)];
  const { code, stdout, ...result } = await record.withScratch(async (cwd) => {
    await Promise.all([writeFile(`${cwd}/a`, before, 'latin1'), writeFile(`${cwd}/b`, after, 'latin1')]);
    // None of the person's settings may change the output, and the home folder may lie in a repository.
    const variables = { GIT_CONFIG_NOSYSTEM: '1', GIT_DIR: cwd };
    const everyLine = `--unified=${before.length + after.length}`;
    const git = { cwd, env: { PATH: record.git.env.PATH }, variables };
    return tryGit(git, ['diff', '--no-index', '--text', everyLine, 'a', 'b'], { encoding: 'latin1' });
  });
  if (code !== 1) {
    const message = `git diff failed: ${gitErrorOf({ code, stdout, ...result })}`;
    throw new FareroError('failed', 'git-failed', message, { hint: 'Try again.' });
  }
  const lines = stdout.split('\n');
  return lines
    .slice(lines.findIndex((line) => line.startsWith('@@')) + 1)
    .filter((line) => /^[ +-]/.test(line));
}

function marked(mark: string, text: string): string[] {
  const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
  return lines.map((line) => mark + line);
}
