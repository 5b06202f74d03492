// `npm start [-- ARGS]`
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { dist } from '../paths.mjs';
import { dropRepeatedSignals } from './repeated-signals.mjs';
import { ensureDriver } from './sqlite-driver.mjs';
import { ensureBuild, ensurePackages } from './steps.mjs';

if (!(ensurePackages() && (await ensureDriver()) && ensureBuild())) process.exit(1);

const cli = path.join(dist, 'farero.js');
const args = process.argv.slice(2);
process.argv = [process.execPath, cli, ...(args.length > 0 ? args : ['demo'])];
// npm has moved to the checkout.
process.chdir(process.env.INIT_CWD ?? '.');
dropRepeatedSignals();
await import(pathToFileURL(cli).href);
