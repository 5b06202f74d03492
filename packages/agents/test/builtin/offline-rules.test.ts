import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { offlineReport, placesIn } from './support/agent.ts';
import { CONFLICT, OPENING, repository } from './support/folders.ts';

const newKey = () => generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

function change(before, after) {
  const repo = repository(before);
  repo.write(after);
  return repo;
}

describe.each(['reviewer', 'skeptic'])('%s', (model) => {
  test('finds debugger statements and focused tests', async () => {
    const repo = change(
      { 'a.js': 'one();\ntwo();\n' },
      {
        'a.js': 'one();\ndebugger\nif (x) { debugger; } // why\ntwo();\n',
        'b.tsx': "const p = <p>It's here</p>;\ndebugger;\n",
        'c.test.ts':
          "it.only('a', f);\ndescribe.concurrent.only('b', f);\ntest.only.each([1])('c', f);\nfit('d', () => {});\n",
        'd.js': `${CONFLICT}debugger;\n`,
      },
    );
    expect(placesIn(await offlineReport(model, repo))).toEqual([
      'd.js:1',
      ...[1, 2, 3, 4].map((line) => `c.test.ts:${line}`),
      ...['a.js:2', 'a.js:3', 'b.tsx:2', 'd.js:6'],
    ]);
  });

  test('finds a private key that is new, replaced or inside a string, and never shows it', async () => {
    const [key, kept] = [newKey(), newKey()];
    const repo = change(
      { 'old.pem': newKey(), 'kept.pem': kept },
      { 'old.pem': key, 'kept.pem': `note\n${kept}`, 'account.json': JSON.stringify({ key }, null, 2) },
    );
    const report = await offlineReport(model, repo);
    expect(placesIn(report)).toEqual(['account.json:2', 'old.pem:1']);
    expect(report).not.toContain(key.split('\n')[1].slice(-20));
  });

  test('finds nothing in a clean change', async () => {
    const repo = change(
      {
        'fixed.txt': CONFLICT,
        'old.js': 'debugger;\n',
        'template.json': '{ {{a}} }\n',
        'crlf.js': 'debugger;\n',
      },
      {
        'fixed.txt': 'ours\n',
        'old.js': 'first();\ndebugger;\nlast();\n',
        'crlf.js': 'debugger;\r\n',
        'template.json': '{ {{b}} }\n',
        'README.md': 'Heading\n=======\n\nAttach a\ndebugger\nand call it.only(x).\n',
        'tsconfig.json': '{\n  // strict\n  "strict": true,\n}\n',
        'notes.json': '/* read by a lenient tool */ { "a": 1 }',
        'marked.json': '\uFEFF{"a": 1, "a": 2}',
        'text.js':
          "a('debugger;');\n// debugger;\n/*\ndebugger;\n*/\nb(`\ndebugger;\nit.only(x)\n`);\nc(/debugger;/);\n",
        'names.ts':
          "view.debugger;\nview\n  .debugger;\nconst o = { debugger: 1 };\nquery.only('a');\nfit('cover', 2);\n",
        'page.jsx': 'const p = <p>\ndebugger\n</p>;\n',
        'pem.js': `const header = '${newKey().split('\n')[0]}';\n`,
        'image.png': Buffer.from(`\0\n${CONFLICT}`),
      },
    );
    const report = await offlineReport(model, repo);
    expect(report).toMatch(/No findings in 12 changed files, .* 1 other file skipped/);
    expect(report).toContain('no model');
  });

  test('points at the new conflict in a file that already had one like it', async () => {
    const old = `a\nb\nc\nd\ne\nf\ng\n${CONFLICT}h\n`;
    const repo = change({ 'a.txt': old }, { 'a.txt': `start\n${CONFLICT}${old}` });
    expect(placesIn(await offlineReport(model, repo))).toEqual(['a.txt:2']);
  });

  test('finds a marker that has lost its partner', async () => {
    const repo = change({}, { 'a.txt': `${OPENING}\n`, 'b.txt': CONFLICT.replace(OPENING, '') });
    expect(placesIn(await offlineReport(model, repo))).toEqual(['a.txt:1', 'b.txt:5']);
  });
});

test('the skeptic finds JSON that no longer parses, at the line where parsing stops', async () => {
  const repo = change(
    { 'package.json': '{}', 'data.json': '[1]', 'tsconfig.json': '// a\n{}', 'cut.json': '{\n"a": 1\n}\n' },
    {
      'package.json': '{\n// note\n}',
      'data.json': '[\n1,\n]',
      'tsconfig.json': '// a\n{\n"a": 1\n"b": 2\n}',
      'cut.json': '{\n"a": 1\n',
    },
  );
  const places = ['cut.json:2', 'data.json:3', 'package.json:2', 'tsconfig.json:4'];
  expect(placesIn(await offlineReport('skeptic', repo))).toEqual(places);
});

test('the two passes see different things', async () => {
  const repo = change(
    { 'edited.js': 'debugger;\n', 'uncovered.js': '/*\ndebugger;\n*/\n' },
    { 'edited.js': 'if (a) debugger;\n', 'uncovered.js': 'debugger;\n' },
  );
  expect(placesIn(await offlineReport('reviewer', repo))).toEqual(['edited.js:1']);
  expect(placesIn(await offlineReport('skeptic', repo))).toEqual(['uncovered.js:1']);
});

test('a flood of findings is counted in full and listed in part', async () => {
  const report = await offlineReport('reviewer', change({}, { 'a.txt': CONFLICT.repeat(130) }));
  expect(placesIn(report)).toHaveLength(100);
  expect(report).toContain('130 findings');
  expect(report).toContain('30 more');
});
