// npm runs this in a checkout and in the installed package, so package.json's `files` lists it and what it imports.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { dist } from '../paths.mjs';
import { ensureDriver } from './sqlite-driver.mjs';

// Bytecode only makes the programs start sooner, so this may fail, as it does in a checkout that is not built yet.
spawnSync(process.execPath, [path.join(dist, 'precompile.cjs')], { stdio: 'ignore' });

if (!(await ensureDriver())) process.exit(1);
