import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { validatePackage } from '@farero/manifest';
import { build } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { emptyFolder, extended, mcp, packageFolder, skill } from '../../../packages/manifest/test/fixture.ts';
import { root } from '../../paths.mjs';
import { standaloneValidators } from '../standalone-validators.ts';

test("a bundle gives the same report without ajv's compiler or TypeBox", async () => {
  const contents = `import { validatePackage } from '@farero/manifest';
    validatePackage(process.argv[2]).then((report) => console.log(JSON.stringify(report)));`;
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: root },
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    plugins: [standaloneValidators],
    metafile: true,
    write: false,
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  expect(bundled.filter((file) => /typebox|ajv\/dist\/(?!runtime)/.test(file))).toEqual([]);

  const script = path.join(emptyFolder(), 'validate.cjs');
  writeFileSync(script, outputFiles[0].text);
  const folder = packageFolder({
    'plugin.json': extended({ roles: { 'a/b': { readonly: true } }, config: { f: { type: 'text' } } }),
    'mcp.json': mcp({ a: { type: 'stdio', command: 'x', env: { 'a\nb': 1 } } }),
    'skills/a/SKILL.md': skill('A'),
  });
  const report = JSON.parse((await execa(process.execPath, [script, folder])).stdout);
  expect(report.diagnostics).toHaveLength(5);
  expect(report).toEqual(await validatePackage(folder));
});
