import { lstatSync } from 'node:fs';
import path from 'node:path';
import { afterChanges, until, type Aim } from './aim.ts';
import { compareTrees, differingPaths, findTornFiles, readTree, type Tree } from './checks/checkout.ts';
import { foldersIn } from './ledger.ts';
import { SOURCE_FILES } from './person.ts';
import { requireSound, type Trial } from './trial.ts';

type Moment = Pick<Aim, 'reached' | 'delayMs'>;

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
    // Only a last kill may come after the files, since it leaves a repeat little to do.
    const isLate = found !== before && trial.triesLeft(command) === 1;
    const moment = isLate ? afterLastFile(trial, differingPaths(found, after)) : amongFiles(trial);
    const printed = await trial.run(args, { aim: { phase: command, ...moment, landed } });
    if (printed !== undefined) break;
  }
  await trial.complete(args);
  requireSound(compareTrees(await readTree(site), after, `after ${command}`));
}

/** Either while the command plans its change in the run's record, or while it writes the files. */
function amongFiles({ site, random }: Trial): Moment {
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

/** While the command sets git's index and HEAD, and closes its record. Files are written in the order of their names. */
function afterLastFile({ site, random }: Trial, names: string[]): Moment {
  const last = path.join(site.checkout, names.toSorted().at(-1) ?? '');
  const changedAt = (): number | undefined => lstatSync(last, { throwIfNoEntry: false })?.ctimeMs;
  const first = changedAt();
  return { reached: (signal) => until(() => changedAt() !== first, signal), delayMs: random(0, 5) ** 2 };
}
