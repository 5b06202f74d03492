import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { ProjectFileSchema, UserFileSchema } from '../../src/settings/settings.schema.ts';

// After changing a schema, run this test with `--update` to publish it.
test.each([
  ['settings.schema.json', UserFileSchema],
  ['farero.schema.json', ProjectFileSchema],
])('schemas/%s matches its source', async (name, schema) => {
  const filepath = path.resolve(import.meta.dirname, '../../../../schemas', name);
  const text = await format(JSON.stringify(schema), { ...(await resolveConfig(filepath)), filepath });
  await expect(text).toMatchFileSnapshot(filepath);
});
