import { readFileSync } from 'node:fs';
import type { DistFile } from './publish.ts';

/** What the launchers need beside them. */
export function launchFiles(): DistFile[] {
  return [
    // CommonJS, because Node takes a third as long again to start an ES module.
    { name: 'package.json', text: '{ "type": "commonjs" }\n' },
    ...['chunks.cjs', 'precompile.cjs'].map((name) => ({
      name,
      text: readFileSync(new URL(`launch/${name}`, import.meta.url), 'utf8'),
    })),
  ];
}

/** The file that starts a program. */
export function launcher(program: string, chunk: string): DistFile {
  const text = `#!/usr/bin/env node\nrequire('./chunks.cjs').load('./${chunk}');\n`;
  return { name: `${program}.js`, text, executable: true };
}
