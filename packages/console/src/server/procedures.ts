import { engineVersion } from '@farero/base';
import { listingProcedures } from './listing.ts';
import { packageProcedures } from './packages.ts';
import { procedure } from './procedure.ts';
import { roleProcedures } from './roles.ts';
import { runProcedures } from './runs.ts';
import { steeringProcedures } from './steering.ts';
import { templateProcedures } from './templates.ts';
import { totalsProcedures } from './totals.ts';
import { workProcedures } from './work.ts';

/** The console's private API. No procedure returns a key's value. */
export const procedures = {
  about: procedure({}, ({ farero }) => ({ cwd: farero.cwd, version: engineVersion })),
  ...listingProcedures,
  ...totalsProcedures,
  ...runProcedures,
  ...steeringProcedures,
  ...workProcedures,
  ...templateProcedures,
  ...roleProcedures,
  ...packageProcedures,
};

export type Procedures = typeof procedures;
