import { closeSync, existsSync, openSync, writeSync } from 'node:fs';
import path from 'node:path';
import { execaNode } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../paths.mjs';
import { emptyFolder } from '../../testing/empty-folder.ts';
import { until } from '../aim.ts';
import { playStory } from '../play-story.ts';
import { removeFolder } from '../site.ts';
import { describeOnLinux, trialOf } from './support.ts';

const VERIFIED = `console.log('{"id":"abc"}');`;
const play = (trial, story = async () => {}) => playStory({ name: 'test', phases: [], play: story }, trial);

function soak(...args) {
  const folder = emptyFolder(undefined, 'farero-');
  onTestFinished(() => removeFolder(folder));
  return execaNode('tools/soak/run.ts', args, {
    nodeOptions: ['--import', 'tsx'],
    cwd: root,
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder },
    extendEnv: false,
    reject: false,
  });
}

describeOnLinux('the soak', () => {
  test('exits 1 on a command that lets a finished task work again', async () => {
    const faulty = path.join(import.meta.dirname, 'faulty-farero.mjs');
    expect(await soak('--story', 'team', '--kills', '1', '--seed', '1', '--farero', faulty)).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/\n {2}(t2 ran again|The report of t2 is not its agent's last line)/),
    });
  });

  test('refuses to pass with no kills', async () => {
    expect(await soak('--kills', '0')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('--kills'),
    });
  });

  test('removes the site of a sound story', async () => {
    const trial = await trialOf(VERIFIED);
    expect([await play(trial), existsSync(trial.site.folder)]).toEqual([[], false]);
  });

  test.each([
    ['runs verify last ended with 1', 'process.exitCode = 1;'],
    ['tmp/left was left behind', `require('node:fs').mkdirSync(process.env.TMPDIR + '/left'); ${VERIFIED}`],
  ])('finds after a story: %s', async (fault, source) => {
    const trial = await trialOf(source);
    expect([(await play(trial))[0], existsSync(trial.site.folder)]).toEqual([
      expect.stringContaining(fault),
      true,
    ]);
  });

  test('finds a damaged database', async () => {
    const trial = await trialOf(VERIFIED);
    const file = openSync(trial.site.database, 'r+');
    writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, 4096);
    closeSync(file);
    expect(await play(trial)).toEqual([expect.stringContaining('The integrity check failed')]);
  });

  test('counts only a kill that finds its command alive and in its phase', async () => {
    const trial = await trialOf(
      `if (process.argv[3] === 'stay') setInterval(() => {}, 1e6);`,
      Array(2).fill('post'),
    );
    const aim = (isDue, moment) => ({
      aim: {
        phase: 'post',
        reached: (signal) => until(() => isDue, signal),
        delayMs: 0,
        landed: () => moment,
      },
    });
    await trial.run(['end'], aim(false, 'too late'));
    await trial.run(['stay'], aim(true, undefined));
    await trial.run(['stay'], aim(true, 'in time'));
    expect([trial.kills, trial.triesLeft('post')]).toEqual([[{ phase: 'post', moment: 'in time' }], 0]);
  });
});
