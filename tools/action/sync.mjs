// Approves the packages that the base pins. Whoever merged the pin has approved them for the team.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fail, farero, placesIn, required } from './job.mjs';

if (existsSync(path.join(placesIn().repository, 'farero.json'))) {
  const { status } = await farero(['plugins', 'sync', `--project-ref=${required('BASE')}`, '--yes']);
  if (status !== 0) fail("The base's farero.json could not be synced. The log has the reason.", status);
}
