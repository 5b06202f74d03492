import path from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import ts from 'typescript';
import { root } from '../paths.mjs';
import { libraryEntry } from './entries.ts';

// Paths, our own packages, and TypeBox, from which the types of documents are derived.
const copiedIn = /^([./]|@farero\/|@sinclair\/typebox)/;

/** The library's types as one file that imports nothing. */
export async function bundleDeclarations(): Promise<{ text: string; inputs: string[] }> {
  // The plugin's defaults ignore a package's `exports`, and take a linked package for a built one.
  const compilerOptions = { moduleResolution: ts.ModuleResolutionKind.NodeNext, preserveSymlinks: false };
  const bundle = await rollup({
    input: path.join(root, libraryEntry),
    external: (name) => !copiedIn.test(name),
    treeshake: { moduleSideEffects: false },
    plugins: [
      dts({ respectExternal: true, compilerOptions, tsconfig: path.join(root, 'tsconfig.base.json') }),
    ],
  });
  const [{ code, modules, imports }] = (await bundle.generate({ format: 'es' })).output;
  if (imports.length > 0) {
    throw new Error(`The library's types import ${imports.join(', ')}, which a consumer may not have.`);
  }
  const inputs = Object.entries(modules).filter(([, { renderedLength }]) => renderedLength > 0);
  return { text: code, inputs: inputs.map(([file]) => file) };
}
