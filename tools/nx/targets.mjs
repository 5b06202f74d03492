import path from 'node:path';

/**
 * Gives every package the same targets, so that a new one needs no nx configuration.
 * @type {import('nx/src/devkit-exports').CreateNodes}
 */
export const createNodes = [
  'packages/*/package.json',
  (manifests) =>
    manifests.map((manifest) => {
      const folder = path.dirname(manifest);
      const targets = {
        typecheck: { command: `tsc -p ${folder}` },
        test: { command: `vitest run --passWithNoTests ${folder}/` },
      };
      return [manifest, { projects: { [folder]: { targets } } }];
    }),
];
