import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMachine } from '../../../packages/cli/test/support/farero.ts';
import { root } from '../../paths.mjs';

const read = (file) => readFileSync(path.resolve(root, file), 'utf8');
const manual = readdirSync(path.join(root, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CONTRIBUTING.md', ...manual.map((name) => `docs/${name}`)];
const blocks = (file, language) =>
  [...read(file).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(([, code]) => code);

function anchorsOf(file) {
  const headings = [...read(file).matchAll(/^#+ (.*)/gm)];
  return headings.map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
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
  expect(manual.filter((name) => !read('README.md').includes(`(docs/${name})`))).toEqual([]);
});

test('every command and flag in an example exists', async () => {
  const { script } = await createMachine().ok(['completion', 'bash']);
  const offers = new Map(
    [...script.matchAll(/'(farero.*)'\) commands='(.*)' flags='(.*)'/g)].map(([, name, ...offer]) => [
      name,
      offer,
    ]),
  );
  const examples = pages.flatMap((page) =>
    blocks(page, 'sh').flatMap(
      (code) => code.replaceAll('\\\n', '').match(/^farero .*?(?= #| -- | \||$)/gm) ?? [],
    ),
  );
  const unknown = examples.filter((example) => {
    const words = example.replace(/"[^"]*"|'[^']*'/g, 'TEXT').split(/ +/);
    const name = words
      .slice(1)
      .reduce((found, word) => (offers.has(`${found} ${word}`) ? `${found} ${word}` : found), 'farero');
    const [commands, flags] = offers.get(name);
    return (
      commands !== '' ||
      words.some((word) => word.startsWith('--') && !flags.split(' ').includes(word.split('=')[0]))
    );
  });
  expect([examples.length > 50, unknown]).toEqual([true, []]);
});

test("the README shows the demo's real output, and the library's example runs", async () => {
  const machine = createMachine();
  const [, shown] = /report begins:\n\n```\n([^]*?)```/.exec(read('README.md'));
  const withoutCommit = (text) => text.replace(/\b[0-9a-f]{12}\b/, '');
  expect(withoutCommit((await machine.run(['demo'])).stdout)).toContain(withoutCommit(shown));

  mkdirSync(path.join(machine.work, 'node_modules'));
  symlinkSync(root, path.join(machine.work, 'node_modules/farero-workflows'));
  cpSync(path.join(root, 'examples'), path.join(machine.work, 'examples'), { recursive: true });
  const program = machine.write('example.mjs', blocks('docs/library.md', 'js')[0]);
  expect((await machine.launch(process.execPath, [program])).stdout).toBe('completed 3\n');
});
