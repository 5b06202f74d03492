import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { root } from '../../paths.mjs';
import { blocksOf, commandsOf, manual, pages, read } from './pages.ts';

function anchorsOf(file) {
  const headings = [...read(file).matchAll(/^#+ (.*)/gm)];
  return headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

/** The subcommands and flags of each command, such as `farero runs`, as the completion script has them. */
async function commandTree() {
  const { script } = await createMachine().ok(['completion', 'bash']);
  return new Map(
    [...script.matchAll(/'(farero(?: \w[\w-]*)*)'\) names='(.*)' flags='(.*)'/g)].map(
      ([, name, commands, flags]) => [name, { commands, flags: flags.split(' ') }],
    ),
  );
}

test('every link leads somewhere, and the README lists every page', () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file === '' ? page : path.resolve(root, path.dirname(page), file);
      return existsSync(path.resolve(root, target)) && (anchor === '' || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(manual.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
});

test('the pages that say what to install agree with each other and with package.json', () => {
  const [needs, ...others] = ['README.md', 'docs/getting-started.md', 'CONTRIBUTING.md'].map(
    (page) => /^You need:\n\n(.+\n)+/m.exec(read(page))?.[0],
  );
  expect(needs).toContain(`Node ${JSON.parse(read('package.json')).engines.node.replace('>=', '')} or later`);
  expect(others).toEqual([needs, needs]);
});

test('every command and flag in an example exists', async () => {
  const tree = await commandTree();
  const examples = pages
    .flatMap(blocksOf)
    .flatMap(({ language, code }) => (language === 'sh' ? commandsOf(code) : []))
    .flatMap((command) => /^farero .*?(?= -- | \||$)/.exec(command) ?? []);
  const unknown = examples.filter((example) => {
    const words = example.replace(/"[^"]*"|'[^']*'/g, 'TEXT').split(/ +/);
    const name = words
      .slice(1)
      .reduce((found, word) => (tree.has(`${found} ${word}`) ? `${found} ${word}` : found), 'farero');
    const { commands, flags } = tree.get(name);
    const isGroup = commands.split(' ').some((command) => tree.has(`${name} ${command}`));
    return isGroup || words.some((word) => word.startsWith('--') && !flags.includes(word.split('=')[0]));
  });
  expect([examples.length > 50, unknown]).toEqual([true, []]);
});

test('the reference has every command and flag', async () => {
  const tree = await commandTree();
  const reference = read('docs/reference/cli.md');
  const missing = [...tree].flatMap(([name, { flags }]) => {
    const words = name.split(' ').slice(1);
    // A row may name several commands, as in `plugins enable\|disable`.
    const row = new RegExp(`^\\| \`${words.map((word) => `(\\w+\\\\\\|)*${word}`).join(' ')}\\b`, 'm');
    const unnamed = flags.filter((flag) => !new RegExp(`${flag}(?![\\w-])`).test(reference));
    return row.test(reference) ? unnamed : [name];
  });
  expect([tree.size > 50, missing]).toEqual([true, []]);
});

test('the reference has every key of the settings', () => {
  const keys = ['settings', 'farero'].flatMap((name) =>
    Object.keys(JSON.parse(read(`schemas/${name}.schema.json`)).properties),
  );
  const reference = read('docs/reference/settings.md');
  expect([keys.length > 20, keys.filter((key) => !reference.includes(`\`${key}\``))]).toEqual([true, []]);
});
