import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { digestSources, isBuilt, writeStamp } from '../../build/stamp.mjs';
import { emptyFolder } from '../../testing/empty-folder.ts';
import { missingPackages } from '../missing-packages.mjs';

function checkoutWith(files) {
  const root = emptyFolder();
  const write = (name, text) => {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  return { root, write, remove: (name) => rmSync(path.join(root, name)) };
}

test('a package is missing when it is absent or at another version, unless it is optional', () => {
  const packages = {
    '': { version: '1.0.0' },
    'node_modules/present': { version: '1.0.0' },
    'node_modules/absent': { version: '1.0.0' },
    'node_modules/old': { version: '2.0.0' },
    'node_modules/other-platform': { version: '1.0.0', optional: true },
    'node_modules/linked': { link: true },
    'node_modules/unlinked': { link: true },
  };
  const { root } = checkoutWith({
    'package-lock.json': JSON.stringify({ packages }),
    'node_modules/present/package.json': '{ "version": "1.0.0" }',
    'node_modules/old/package.json': '{ "version": "1.0.0" }',
    'node_modules/linked/package.json': '{ "version": "0.0.0" }',
  });
  expect(missingPackages(root)).toEqual(['node_modules/absent', 'node_modules/old', 'node_modules/unlinked']);
});

describe('a build', () => {
  function built() {
    const checkout = checkoutWith({ 'packages/a/src/deep/a.ts': 'a', 'dist/a.js': 'built' });
    const { root } = checkout;
    expect(isBuilt(root, { release: false })).toBe(false);
    writeStamp(root, {
      sources: digestSources(root),
      release: false,
      files: [{ name: 'a.js', text: 'built' }],
    });
    return checkout;
  }

  test.each([
    ['a source is saved unchanged', true, ({ write }) => write('packages/a/src/deep/a.ts', 'a')],
    ['a test is added', true, ({ write }) => write('packages/a/test/a.test.ts', 'a')],
    ['a source is edited', false, ({ write }) => write('packages/a/src/deep/a.ts', 'b')],
    ['a source is added', false, ({ write }) => write('packages/b/src/b.ts', 'b')],
    ['a source is removed', false, ({ remove }) => remove('packages/a/src/deep/a.ts')],
    ['the lockfile changes', false, ({ write }) => write('package-lock.json', '{}')],
    ['an output is removed', false, ({ remove }) => remove('dist/a.js')],
    ['another build replaces an output', false, ({ write }) => write('dist/a.js', 'older')],
  ])('after %s, is up to date: %s', (_, expected, change) => {
    const checkout = built();
    change(checkout);
    expect(isBuilt(checkout.root, { release: false })).toBe(expected);
  });

  test('does not count as a release unless it was one', () => {
    expect(isBuilt(built().root, { release: true })).toBe(false);
  });
});
