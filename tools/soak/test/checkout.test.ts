import { expect, test } from 'vitest';
import { changeCheckout } from '../change-checkout.ts';
import { compareTrees, findTornFiles, readTree } from '../checks/checkout.ts';
import { COMMIT, MAKE_CHECKOUT } from '../person.ts';
import { createSite, describeOnLinux, trialOf } from './support.ts';

describeOnLinux('the check of a checkout', () => {
  test("finds each kind of change to the person's work", async () => {
    const site = await createSite();
    await site.shell(MAKE_CHECKOUT);
    const changes = [
      ['app.txt', 'git restore app.txt'],
      ['notes.txt', 'rm notes.txt'],
      ['.env', 'chmod 644 .env'],
      ['logs/kept.log', 'echo more >>logs/kept.log'],
      ['link', 'ln -sf tool.sh link'],
      ['empty', 'mkdir empty'],
      ['src/.farero-draft', 'touch src/.farero-draft'],
      ['.git/index', 'git add draft.txt'],
      ['.git/HEAD', `${COMMIT} -m More`],
      ['.git/config', 'git config some.key value'],
    ];
    let before = await readTree(site);
    for (const [name, script] of changes) {
      await site.shell(script);
      const found = await readTree(site);
      expect(compareTrees(found, before, 'now').map((fault) => fault.split(' ')[0])).toEqual([name]);
      before = found;
    }
  });

  test('finds a file that a kill left half written or missing', () => {
    const tree = (entries) => new Map(Object.entries(entries));
    const before = tree({ a: 'file 1', b: 'file 1', c: 'file 1' });
    const after = tree({ a: 'file 2', b: 'file 2', c: 'folder' });
    expect(
      findTornFiles(tree({ a: 'file 1', b: 'file 2', '.farero-draft': 'file 3' }), before, after),
    ).toEqual([]);
    expect(findTornFiles(tree({ a: 'file 3', c: 'folder' }), before, after)).toEqual([
      expect.stringContaining('left a as file 3'),
      expect.stringContaining('left b as absent'),
    ]);
  });

  test.each([
    ['.env is absent after undo', [], `fs.rmSync('.env'); console.log('{}');`],
    [
      'A kill left .env as absent',
      ['undo'],
      `fs.rmSync('.env'); for (;;) fs.writeFileSync('.farero-draft', '');`,
    ],
  ])('finds an undo that loses a file: %s', async (fault, tries, source) => {
    const trial = await trialOf(`const fs = require('node:fs'); ${source}`, tries);
    await trial.site.shell(MAKE_CHECKOUT);
    const tree = await readTree(trial.site);
    await expect(changeCheckout(trial, 'undo', tree, tree)).rejects.toThrow(fault);
  });
});
