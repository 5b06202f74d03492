// Usage: run.ts [VITEST ARGUMENTS]
import path from 'node:path';
import { runIsolated } from '../testing/run-isolated.ts';
import { toolchainsFolder } from './folders.ts';

await import('./install.ts');
process.exitCode = await runIsolated('tools/toolchains/vitest.config.js', {
  FARERO_TOOLCHAINS: path.resolve(toolchainsFolder),
});
