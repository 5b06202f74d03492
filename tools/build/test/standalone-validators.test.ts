import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { validatePackage } from '@farero/manifest';
import { execa } from 'execa';
import { build } from 'rolldown';
import { expect, test } from 'vitest';
import { extended, mcp, packageFolder, skill } from '../../../packages/manifest/test/fixture.ts';
import { root } from '../../paths.mjs';
import { emptyFolder } from '../../testing/empty-folder.ts';
import { standaloneValidators } from '../standalone-validators.ts';

test("a bundle gives the same report without ajv's compiler or TypeBox", async () => {
  const { output } = await build({
    input: path.join(root, 'packages/manifest/src/index.ts'),
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    plugins: [standaloneValidators],
    write: false,
    output: { format: 'cjs', codeSplitting: false },
  });
  const [{ code, modules }] = output;
  const bundled = Object.keys(modules).filter((file) => modules[file].renderedLength > 0);
  expect(bundled.filter((file) => /typebox|ajv\/dist\/(?!runtime)/.test(file))).toEqual([]);

  const script = path.join(emptyFolder(), 'validate.cjs');
  writeFileSync(
    script,
    `${code}\nvalidatePackage(process.argv[2]).then((report) => console.log(JSON.stringify(report)));`,
  );
  const folder = packageFolder({
    'plugin.json': extended({ roles: { 'a/b': { readonly: true } }, config: { f: { type: 'text' } } }),
    'mcp.json': mcp({ a: { type: 'stdio', command: 'x', env: { 'a\nb': 1 } } }),
    'skills/a/SKILL.md': skill('A'),
  });
  const report = JSON.parse(
    (await execa(process.execPath, [script, folder], { extendEnv: false, env: {} })).stdout,
  );
  expect(report.diagnostics).toHaveLength(5);
  expect(report).toEqual(await validatePackage(folder));
});
