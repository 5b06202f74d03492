import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validatePackage } from '../src/index.ts';
import { extended, mcp, packageFolder, skill } from './fixture.ts';

const FILES = {
  'lead.md': 'Lead.',
  'skills/a/SKILL.md': skill('a', 'metadata:\n  owner: [docs, &x "y", *x]\n'),
  'mcp.json': mcp({
    a: { type: 'stdio', command: './a', args: ['b'], env: { C: 'd' }, cwd: './' },
    b: { type: 'sse', url: 'https://example.com', headers: { a: 'b' } },
  }),
  'plugin.json': extended({
    config: { a: { type: 'string', maxLength: 9, enum: ['a'], default: 'a' } },
    credentials: { a: { maxBytes: 1 } },
    commands: {
      a: { runtime: 'node', entry: 'lead.md', argv: [{ config: 'a' }], stdin: { credentials: ['a'] } },
    },
    skills: { a: { requiresCommands: ['a'] } },
    skillSource: { repository: 'a/b', root: 'c', skills: ['d'], references: { e: 'f' } },
    roles: { a: { instructionsFile: 'lead.md', models: [{ model: 'm' }], requires: { commands: ['a'] } } },
    workflows: { a: { roles: ['a'] } },
  }),
};

const awkward = fc.constantFrom(
  '__proto__',
  'constructor',
  '',
  '..',
  './',
  '\0',
  'a\nb',
  '~/',
  ': ',
  '---\n',
  '[',
  '*',
);

/** Rewrites one file of a valid package many times over. Each time the report must hold together. */
async function fuzz(file, contents) {
  const folder = packageFolder(FILES);
  await fc.assert(
    fc.asyncProperty(contents, async (content) => {
      writeFileSync(path.join(folder, file), content);
      const report = await validatePackage(folder);
      expect(report.package === undefined).toBe(
        report.diagnostics.some(({ severity }) => severity === 'error'),
      );
      for (const { fix } of report.diagnostics) expect(fix).toMatch(/\S/);
    }),
    { seed: 7, numRuns: 300 },
  );
}

function slotsOf(value) {
  if (typeof value !== 'object') return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

test.each(['plugin.json', 'mcp.json'])('no value or key in %s makes validation throw', (file) => {
  const index = fc.nat(slotsOf(FILES[file]).length - 1);
  const changes = fc.tuple(index, fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 })), fc.boolean());
  return fuzz(
    file,
    changes.map(([at, value, asKey]) => {
      const document = structuredClone(FILES[file]);
      const [parent, key] = slotsOf(document)[at];
      if (asKey)
        Object.defineProperty(parent, typeof value === 'string' ? value : 'extra', {
          value: parent[key],
          enumerable: true,
        });
      else parent[key] = value;
      return JSON.stringify(document);
    }),
  );
});

test.each(Object.keys(FILES))('no damage to the bytes of %s makes validation throw', (file) => {
  const bytes = Buffer.from(typeof FILES[file] === 'string' ? FILES[file] : JSON.stringify(FILES[file]));
  const splice = fc.tuple(
    fc.nat(bytes.length),
    fc.nat(4),
    fc.oneof(awkward, fc.uint8Array({ maxLength: 2 })),
  );
  return fuzz(
    file,
    splice.map(([at, cut, added]) =>
      Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + cut)]),
    ),
  );
});
