// Module hooks for a command whose entry is TypeScript. Node 20 cannot run one, and later releases would each differ.
import { readFile } from 'node:fs/promises';
import type { LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { transform } from 'sucrase';

export const load: LoadHook = async (url, context, nextLoad) => {
  if (!url.startsWith('file:') || !/\.m?ts$/.test(new URL(url).pathname)) return nextLoad(url, context);
  const filePath = fileURLToPath(url);
  const { code } = transform(await readFile(filePath, 'utf8'), {
    filePath,
    transforms: ['typescript'],
    disableESTransforms: true,
    // As Node does: an import may be there for its effects.
    keepUnusedImports: true,
  });
  return { format: 'module', source: code, shortCircuit: true };
};
