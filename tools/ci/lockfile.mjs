// Usage: lockfile.mjs FILE
// A download address in the lockfile would tie every install to the registry or mirror that wrote it.
import { readFileSync } from 'node:fs';

/** @type {{ packages: Record<string, { resolved?: string }> }} */
const { packages } = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));

for (const [folder, { resolved }] of Object.entries(packages)) {
  if (!resolved?.includes('://')) continue;
  console.error(`${folder} names a host: ${resolved}. Run npm install with the project's .npmrc.`);
  process.exitCode = 1;
}
