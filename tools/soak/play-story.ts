import { inspect } from 'node:util';
import { findStrayFiles } from './checks/stray-files.ts';
import { removeFolder } from './site.ts';
import { Faults, requireSound, type Story, type Trial } from './trial.ts';

/** Plays a story, and makes the checks that all have in common. Gives its faults, and keeps the site if it has any. */
export async function playStory(story: Story, trial: Trial): Promise<string[]> {
  const { site } = trial;
  try {
    await story.play(trial);
    // It exits with 1 if any of its checks fails.
    const { id } = await trial.complete<{ id: string }>(['runs', 'verify', 'last']);
    requireSound(findStrayFiles(site, id));
  } catch (error) {
    return (error instanceof Faults ? error.message : inspect(error)).split('\n');
  }
  await removeFolder(site.folder);
  return [];
}
