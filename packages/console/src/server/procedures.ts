import { engineVersion } from '@farero/base';
import { packageProcedures } from './packages.ts';
import { procedure } from './procedure.ts';
import { roleProcedures } from './roles.ts';
import { runProcedures } from './runs.ts';
import { teamProcedures } from './teams.ts';

/** The console's private API. No procedure returns a key's value. */
export const procedures = {
  about: procedure({}, ({ farero }) => ({ cwd: farero.cwd, version: engineVersion })),
  ...runProcedures,
  ...teamProcedures,
  ...roleProcedures,
  ...packageProcedures,
};

export type Procedures = typeof procedures;
