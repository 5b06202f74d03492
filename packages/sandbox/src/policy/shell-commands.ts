import type { Environment } from '../process/environment.ts';

const WORD_OR_SEPARATOR = /[\n;&|()`]|(?:"[^"]*"|'[^']*'|[^\s"';&|()`])+/g;

/** The words of each command in a shell text, with the home folder filled in. It is a guess, and runs nothing. */
export function commandsIn(text: string, { HOME = '~' }: Environment): string[][] {
  const commands: string[][] = [[]];
  for (const token of text.replace(/(^|\s)#.*|\\\n/g, '$1').match(WORD_OR_SEPARATOR) ?? []) {
    if (/^[\n;&|()`]$/.test(token)) commands.push([]);
    else
      commands.at(-1)?.push(token.replace(/["']/g, '').replace(/\$HOME\b|\$\{HOME\}|^~(?=\/)/g, () => HOME));
  }
  return commands;
}
