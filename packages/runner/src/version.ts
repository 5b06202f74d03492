import { readFileSync } from 'node:fs';

/** The bundle is flat, so this is the published package's manifest from any chunk. */
const manifest = new URL('../package.json', import.meta.url);

export const engineVersion = (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version;
