import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../paths.mjs';

export const read = (file: string) => readFileSync(path.resolve(root, file), 'utf8');

export const manual = readdirSync(path.join(root, 'docs'), { recursive: true })
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const packageReadmes = readdirSync(path.join(root, 'packages')).map((name) => `packages/${name}/README.md`);

export const pages = ['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', ...packageReadmes, ...manual];

/** A page's fenced blocks, in order. A word after the language, which readers do not see, is its `kind`. */
export function blocksOf(page: string) {
  return [...read(page).matchAll(/^( *)```(\w*) ?(.*)\n([^]*?)^\1```/gm)].map(
    ([, indent, language, kind, code]) => ({
      page,
      language,
      kind,
      code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
    }),
  );
}

/** The commands of a shell block, each on one line and without its comment. */
export const commandsOf = (code: string) =>
  code
    .replaceAll('\\\n', '')
    .split('\n')
    .map((line) => line.replace(/ +# .*/, ''))
    .filter(Boolean);
