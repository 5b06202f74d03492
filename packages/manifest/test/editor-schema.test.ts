import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv } from 'ajv';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { EditorSchema } from '../src/editor.schema.ts';
import { extended } from './fixture.ts';

const fromRoot = (file) => path.resolve(import.meta.dirname, '../../..', file);
const read = (file) => JSON.parse(readFileSync(fromRoot(file), 'utf8'));

// After changing a schema, run this test with `--update` to publish it.
test('the published schema matches its source', async () => {
  const filepath = fromRoot('schemas/plugin.schema.json');
  const text = await format(JSON.stringify(EditorSchema), { ...(await resolveConfig(filepath)), filepath });
  await expect(text).toMatchFileSnapshot(filepath);
});

test('a plain validator takes the examples, and finds typos', () => {
  const accepts = new Ajv({ strict: false }).compile(JSON.parse(JSON.stringify(EditorSchema)));
  expect(accepts(read('examples/starter/plugin.json'))).toBe(true);
  expect(accepts(read('examples/change-review/plugin.json'))).toBe(true);
  expect(accepts(extended({ roles: { lead: { readonly: true } } }))).toBe(false);
  expect(accepts(extended({ workflow: {} }))).toBe(false);
});
