import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { FareroError } from '@farero/base';
import { installFromNpm, type InstallProgress } from '@farero/providers';
import type { Home } from '@farero/store';
import type * as Activity from '@temporalio/activity';
import type * as Client from '@temporalio/client';
import type * as EnvConfig from '@temporalio/envconfig';
import type * as Worker from '@temporalio/worker';
import lockfile from '../sdk/package-lock.json' with { type: 'json' };
import manifest from '../sdk/package.json' with { type: 'json' };

interface Sdk {
  activity: typeof Activity;
  client: typeof Client;
  envconfig: typeof EnvConfig;
  worker: typeof Worker;
}

const VERSION = manifest.dependencies['@temporalio/client'];

export function sdkFolder(home: Home): string {
  return path.join(home.temporal, VERSION);
}

export async function installSdk(home: Home, progress: InstallProgress): Promise<string> {
  const folder = sdkFolder(home);
  const files = { 'package.json': manifest, 'package-lock.json': lockfile };
  await installFromNpm(home, { title: `Temporal's SDK ${VERSION}`, megabytes: 300, folder, files }, progress);
  return folder;
}

export function loadSdk<Part extends keyof Sdk>(home: Home, part: Part): Sdk[Part] {
  const folder = sdkFolder(home);
  if (existsSync(folder))
    return createRequire(path.join(folder, 'package.json'))(`@temporalio/${part}`) as Sdk[Part];
  throw new FareroError(
    'refused',
    'temporal-not-set-up',
    "Temporal's SDK is not installed in this home folder.",
    {
      hint: 'Install it: farero temporal setup',
    },
  );
}
