import path from 'node:path';
import { afterChanges, type Aim } from './aim.ts';
import { compareTrees, differingPaths, findTornFiles, readTree, type Tree } from './checks/checkout.ts';
import { foldersIn } from './ledger.ts';
import { SOURCE_FILES } from './person.ts';
import { requireSound, type Trial } from './trial.ts';

/** Kills and repeats `runs apply` or `runs undo`, which is to take the checkout from `before` to `after`. */
export async function changeCheckout(
  trial: Trial,
  command: 'apply' | 'undo',
  before: Tree,
  after: Tree,
): Promise<void> {
  const { site } = trial;
  const args = ['runs', command, 'last', ...(command === 'undo' ? ['--yes'] : [])];
  let found = before;
  const landed = async (): Promise<string> => {
    found = await readTree(site);
    requireSound(findTornFiles(found, before, after));
    if (differingPaths(found, before).length === 0) return 'no file changed';
    return differingPaths(found, after).length === 0 ? 'all files changed' : 'some files changed';
  };
  while (trial.triesLeft(command) > 0) {
    const printed = await trial.run(args, { aim: { phase: command, ...chooseMoment(trial), landed } });
    if (printed !== undefined) break;
  }
  await trial.complete(args);
  requireSound(compareTrees(await readTree(site), after, `after ${command}`));
}

/** Either while the command plans its change in the run's record, or while it writes the files. */
function chooseMoment({ site, random }: Trial): Pick<Aim, 'reached' | 'delayMs'> {
  const [run = ''] = foldersIn(path.join(site.home, 'runs'));
  const record = [run, path.join(run, 'checkout'), path.join(run, 'checkout/blobs')];
  const files = [site.checkout, path.join(site.checkout, 'src')];
  const [inRecord, inFiles] = [random(1, SOURCE_FILES * 10), random(1, SOURCE_FILES)];
  const watched = random(0, 2) === 0 ? record : [];
  return {
    reached: (signal) =>
      Promise.race([afterChanges(watched, inRecord, signal), afterChanges(files, inFiles, signal)]),
    delayMs: 0,
  };
}
