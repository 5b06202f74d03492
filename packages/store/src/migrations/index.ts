import { packages } from './001-packages.ts';
import { runs } from './002-runs.ts';
import { operations } from './003-operations.ts';
import { directories } from './004-directories.ts';
import { commands } from './005-commands.ts';
import { lifecycle } from './006-lifecycle.ts';
import { queries } from './007-queries.ts';
import { mirrors } from './008-mirrors.ts';
import { approvedSources } from './009-approved-sources.ts';
import { repositories } from './010-repositories.ts';
import { findings } from './011-findings.ts';
import { laterRuns } from './012-later-runs.ts';
import { headings } from './013-headings.ts';

/** A store's `user_version` is the number of these it has had. Add to the end; never edit a released one. */
export const migrations: readonly string[] = [
  packages,
  runs,
  operations,
  directories,
  commands,
  lifecycle,
  queries,
  mirrors,
  approvedSources,
  repositories,
  findings,
  laterRuns,
  headings,
];
