import { writeFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe } from 'vitest';
import { emptyFolder } from '../../testing/empty-folder.ts';
import { seeded } from '../random.ts';
import { Site } from '../site.ts';
import { Trial } from '../trial.ts';

export const describeOnLinux = describe.runIf(process.platform === 'linux');

/** A site with an empty database. */
export async function createSite() {
  const site = new Site(emptyFolder());
  await site.create();
  new Sqlite(site.database).exec('CREATE TABLE runs (id)').close();
  return site;
}

/** A trial whose farero is this CommonJS source. */
export async function trialOf(source, tries = []) {
  const site = await createSite();
  const farero = site.at('farero.cjs');
  writeFileSync(farero, source);
  return new Trial({ farero, site, random: seeded(1, 1), isSandboxed: false, tries });
}
