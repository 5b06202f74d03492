import path from 'node:path';
import envPaths from 'env-paths';
import { makeFolder } from './make-folder.ts';
import { protectHome } from './protect-home.ts';
import { explainStoreFailure } from './store-failure.ts';

/** Where state is kept. Every path is absolute, and none need exist yet. What is not listed is not kept private. */
export interface Home {
  readonly folder: string;
  readonly database: string;
  readonly settingsFile: string;
  /** Holds one immutable folder per package revision. */
  readonly revisions: string;
  /** Holds one folder per run. */
  readonly runs: string;
  /** The person's files of which a pruned run had the only copy, in one folder per run. */
  readonly rescued: string;
  /** Work in progress. Nothing here is needed once its process has ended. */
  readonly scratch: string;
  /** The agents that farero has installed. */
  readonly agents: string;
  /** The code that Node has compiled for agents' adapters. */
  readonly compileCache: string;
  /** Temporal's SDK, once it is installed. */
  readonly temporal: string;
  /** The repository that the demo reviews. */
  readonly sample: string;
  /** These four hold one folder per package and source. */
  readonly pluginData: string;
  readonly cache: string;
  readonly keys: string;
  readonly keyStamps: string;
}

/** `FARERO_HOME`, else the platform's data folder for this user. Touches no file. */
export function resolveHome(env: NodeJS.ProcessEnv): Home {
  const chosen = env.FARERO_HOME ?? '';
  const folder = path.resolve(chosen === '' ? envPaths('farero', { suffix: '' }).data : chosen);
  return {
    folder,
    database: path.join(folder, 'farero.db'),
    settingsFile: path.join(folder, 'settings.json'),
    revisions: path.join(folder, 'revisions'),
    runs: path.join(folder, 'runs'),
    rescued: path.join(folder, 'rescued'),
    scratch: path.join(folder, 'scratch'),
    agents: path.join(folder, 'agents'),
    compileCache: path.join(folder, 'compile-cache'),
    temporal: path.join(folder, 'temporal'),
    sample: path.join(folder, 'sample'),
    pluginData: path.join(folder, 'plugin-data'),
    cache: path.join(folder, 'cache'),
    keys: path.join(folder, 'keys'),
    keyStamps: path.join(folder, 'key-stamps'),
  };
}

/** Creates whichever of the home's folders are missing, and keeps other users out of all that it holds. */
export function createHome(home: Home): void {
  try {
    for (const folder of [home.folder, home.revisions, home.runs, home.scratch]) makeFolder(folder);
    const { folder, ...entries } = home;
    protectHome(
      folder,
      Object.values(entries).map((entry) => path.basename(entry)),
    );
  } catch (error) {
    throw explainStoreFailure(home.folder, error);
  }
}
