import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FareroError, makeTemporaryFolder, messageOf } from '@farero/base';
import { withEnginePath } from '@farero/sandbox';
import { createHome, type Home } from '@farero/store';

const PROGRESS_INTERVAL_MS = 5000;

export interface InstallProgress {
  onProgress?: (text: string) => void;
  signal?: AbortSignal;
}

export interface NpmInstall {
  title: string;
  megabytes: number;
  folder: string;
  /** `package.json`, and a lockfile if there is one. */
  files: Record<string, object>;
  /** The Node that will run the package. Default: this one. */
  node?: string;
  /** Ends a failure's hint. */
  otherwise?: string;
}

/** Runs `npm install` in a scratch folder and then renames it, so that `folder` is complete or absent. */
export async function installFromNpm(
  home: Home,
  install: NpmInstall,
  progress: InstallProgress,
): Promise<void> {
  const { title, megabytes, folder, files, node = process.execPath, otherwise = '.' } = install;
  if (existsSync(folder)) return;
  createHome(home);
  await mkdir(path.dirname(folder), { recursive: true, mode: 0o700 });
  const draft = await makeTemporaryFolder(path.join(home.scratch, 'npm-'));
  try {
    progress.onProgress?.(`Installing ${title} into ${folder}. It takes up to ${megabytes} MB.`);
    for (const [name, content] of Object.entries(files))
      await writeFile(path.join(draft, name), JSON.stringify(content));
    await runNpm(draft, path.dirname(node), progress);
    await rename(draft, folder);
  } catch (cause) {
    progress.signal?.throwIfAborted();
    // Another command may have installed it meanwhile.
    if (existsSync(folder)) return;
    throw new FareroError(
      'failed',
      'install-failed',
      `${title} could not be installed. ${messageOf(cause)}`,
      {
        hint: `Check that npm can reach its registry${otherwise}`,
        cause,
      },
    );
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function runNpm(
  cwd: string,
  nodeFolder: string,
  { onProgress, signal }: InstallProgress,
): Promise<void> {
  const { execa } = await import('execa');
  const flags = ['--global=false', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=http'];
  // npm picks releases that suit the Node it runs on.
  const env = { PATH: `${nodeFolder}${path.delimiter}${withEnginePath(process.env).PATH ?? ''}` };
  const install = execa('npm', ['install', '--prefix', cwd, ...flags], {
    cwd,
    env,
    stdin: 'ignore',
    cancelSignal: signal,
    reject: false,
  });

  let fetched = 0;
  const timer = setInterval(
    () => onProgress?.(`Still installing: ${fetched} requests done.`),
    PROGRESS_INTERVAL_MS,
  );
  try {
    for await (const line of install.iterable({ from: 'stderr' }))
      if (line.startsWith('npm http')) fetched += 1;
    const { failed, stderr, shortMessage } = await install;
    const errors = stderr.split('\n').filter((line) => line.startsWith('npm error'));
    if (failed) throw new Error(errors.slice(0, 4).join('\n') || shortMessage);
  } finally {
    clearInterval(timer);
  }
}
