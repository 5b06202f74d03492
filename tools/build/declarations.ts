import path from 'node:path';
import { dts } from 'rolldown-plugin-dts';
import { root } from '../paths.mjs';
import { compile, type Bundle } from './compile.ts';
import { libraryEntry } from './entries.ts';

// Paths, our own packages, and TypeBox, from which the types of documents are derived.
const BUNDLED = /^([./]|@farero\/|@sinclair\/typebox)/;

/** Bundles the library's types as `index.d.ts`, which imports nothing. */
export async function compileDeclarations(): Promise<Bundle> {
  const bundle = await compile({
    input: { index: path.join(root, libraryEntry) },
    external: (name) => !BUNDLED.test(name),
    treeshake: { moduleSideEffects: false },
    plugins: [dts({ cwd: root, emitDtsOnly: true, eager: true })],
  });
  const imports = bundle.entries.flatMap(({ text }) => text.match(/^import .*/gm) ?? []);
  if (imports.length > 0) {
    throw new Error(`The library's types need packages that a user may not have:\n${imports.join('\n')}`);
  }
  return bundle;
}
