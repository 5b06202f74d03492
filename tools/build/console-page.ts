import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { root } from '../paths.mjs';
import { compile, type Bundle } from './compile.ts';

const APP = path.join(root, 'packages/console/src/app');

const read = (file: string): string => readFileSync(path.join(APP, file), 'utf8');

/** Bundles the console's page, as `console.js`, `.css`, `.html` and `.svg`. */
export async function compileConsolePage(): Promise<Bundle> {
  const script = await compile({
    input: { console: path.join(APP, 'main.tsx') },
    platform: 'browser',
    // The packages' entries also export code that needs Node. The page uses none of it, so it is dropped.
    external: /^node:/,
    output: { minify: true, comments: false, codeSplitting: false },
  });
  // Rolldown does not bundle CSS.
  const { resolve } = createRequire(path.join(APP, 'styles/index.css'));
  const styles = read('styles/index.css').replace(/@import '(.+)';/g, (_, file: string) =>
    readFileSync(resolve(file), 'utf8'),
  );
  const assets = [
    { name: 'console.css', text: styles },
    { name: 'console.html', text: read('index.html') },
    { name: 'console.svg', text: read('icon.svg') },
  ];
  return { ...script, entries: [...script.entries, ...assets] };
}
