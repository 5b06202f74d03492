// Anyone may have written a named commit, and its code runs if an agent tests it. The person's object store also
// holds what they have staged, stashed or never pushed, so the commit's copy gets a store of its own.
import { appendFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gitLines, querySettings, runGit, runRaw, tryGit, withoutFilters, type Git } from '../git/git.ts';
import { statsOf } from '../paths.ts';
import { onDisk, statsInTree } from '../raw-paths.ts';
import { findBase } from '../workspace/base.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Before the change's start. A longer history would take too long to copy. */
const MAX_EARLIER_COMMITS = 5000;
const GIT_CRYPT = '^(filter|diff)\\.git-crypt';

/** Leaves a clone only the history of its HEAD and of its base, and git-crypt's files as that history has them. */
export async function withholdGitData(
  clone: Git,
  change: Pick<Workspace, 'base' | 'mergeBase'>,
): Promise<void> {
  await packOwnHistory(clone, change);
  await lockGitCrypt(clone);
}

async function packOwnHistory(
  clone: Git,
  { base, mergeBase = 'HEAD' }: Pick<Workspace, 'base' | 'mergeBase'>,
): Promise<void> {
  const inGitDir = (name: string): string => join(clone.cwd, '.git', name);
  const tips = ['HEAD', (base && (await findBase(clone, base))?.commit) ?? []].flat();
  const earlier = ['rev-list', '--boundary', `--max-count=${MAX_EARLIER_COMMITS}`, mergeBase, '--'];
  const oldest = (await gitLines(clone, earlier)).filter((line) => line.startsWith('-'));
  if (oldest.length > 0)
    await appendFile(inGitDir('shallow'), oldest.map((line) => `${line.slice(1)}\n`).join(''));

  const merged = tips.map((tip) => `--merged=${tip}`);
  const refs = await gitLines(clone, ['for-each-ref', '--format=%(objectname) %(refname)', ...merged]);
  const lines = [...tips, ...refs.map((ref) => ref.slice(0, ref.indexOf(' ')))];
  // A partial clone lacks some objects, which cannot be fetched from here. Only `rev-list` gets past a missing tree.
  const list = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--stdin'];
  const pack = [
    'pack-objects',
    '--quiet',
    '--window=0',
    '--delta-base-offset',
    inGitDir('objects/pack/pack'),
  ];
  await runGit(clone, pack, { input: await runGit(clone, list, { lines }) });
  await writeFile(inGitDir('packed-refs'), refs.map((ref) => `${ref}\n`).join(''));
  await rm(inGitDir('objects/info/alternates'));
}

async function lockGitCrypt(clone: Git): Promise<void> {
  const keys = join(clone.cwd, '.git/git-crypt');
  if (statsOf(keys) === undefined) return;
  await rm(keys, { recursive: true });
  const settings = await querySettings(clone, GIT_CRYPT);
  const sections = new Set(settings.map(([key]) => key.slice(0, key.lastIndexOf('.'))));
  const git = await withoutFilters(clone);
  for (const section of sections) {
    const driver = section.slice(section.indexOf('.') + 1);
    const paths = await runRaw(git, ['ls-files', '-z', `:(attr:filter=${driver})`]);
    // Git would not write a file that its index calls unchanged.
    for (const path of paths) if (statsInTree(git, path)?.isFile()) await rm(onDisk(git.cwd, path));
    await runRaw(git, ['checkout-index', '--force', '--index', '-z', '--stdin'], paths);
    // It fails for a section of the person's global settings, whose filter then has no key.
    await tryGit(clone, ['config', '--local', '--remove-section', section]);
  }
}
