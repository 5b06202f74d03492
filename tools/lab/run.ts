// Usage: run.ts [VITEST ARGUMENTS]
import path from 'node:path';
import { runIsolated } from '../testing/run-isolated.ts';
import { labFolder } from './folders.ts';

await import('./install.ts');
await import('../setup/published-schemas.mjs');
process.exitCode = await runIsolated('tools/lab/vitest.config.js', {
  FARERO_TEST_SHORT: process.env.FARERO_TEST_SHORT,
  FARERO_LAB: labFolder,
  FARERO_LAB_PLUGIN: process.env.FARERO_LAB_PLUGIN && path.resolve(process.env.FARERO_LAB_PLUGIN),
  FARERO_LAB_PANEL: process.env.FARERO_LAB_PANEL && path.resolve(process.env.FARERO_LAB_PANEL),
});
