import { expect, test } from 'vitest';
import { listen } from '../../../../../tools/testing/listen.ts';
import { createSealedMachine, describeEachSetup, shellSteps } from '../support/sealed.ts';

/** A shell line that calls the test, and goes on once `action` is done. */
async function callBack(action) {
  const { url } = await listen(async (_request, response) => response.end(await action()));
  return { line: `node -e "fetch('${url}')"`, flags: ['--allow-host', new URL(url).host] };
}

describeEachSetup((setup) => {
  test('doctor says what it proved, and how read-only roles build', async () => {
    const machine = await createSealedMachine(setup);
    const { detail } = (await machine.json(['doctor'])).receipt.checks.find(({ name }) => name === 'sandbox');
    expect(detail).toContain('stopped a write, a read and a connection');
    expect(detail).toContain(setup.overlays ? 'build in an overlay' : 'build in a private copy');
  });

  test("a reviewer builds and tests at the workspace's path, and the checkout stays as it was", async () => {
    const machine = await createSealedMachine(setup);
    // Too many files to copy at the start.
    await machine.sh(`mkdir -p node_modules/dep dist secrets; (cd node_modules/dep; seq 3001 | xargs touch)
      echo 'module.exports = 42' >node_modules/dep/index.js; echo old >dist/out.js; echo draft >notes.txt
      echo KEY=1 | tee .env secrets/key`);
    const before = await machine.digest(machine.work);
    const run = await machine.as(
      'reader',
      `pwd; cat notes.txt dist/out.js; ls -A | xargs
      rm -rf dist && mkdir dist node_modules/.cache && node -p "require('dep')" >dist/out.js && cat dist/out.js
      echo spoilt >node_modules/dep/index.js; echo three >>app.js; git commit -qam Try; git diff --stat main`,
      ['--check', 'touch by-check && test "$(node -p "require(\'dep\')")" = 42'],
    );
    expect(run.report.split('\n').slice(0, 6)).toEqual([
      machine.work,
      'draft',
      'old',
      '.git .gitignore app.js dist node_modules notes.txt',
      '42',
      ' app.js | 2 ++',
    ]);
    expect([run.status, await machine.digest(machine.work)]).toEqual(['completed', before]);
    expect(
      machine.runFolders().filter((name) => /^\w+\/(frozen|t1\/scratch|caches|check-)/.test(name)),
    ).toEqual([]);
  });

  test('a repository of so many files that threads copy it is shown whole, and its copy is removed', async () => {
    const machine = await createSealedMachine(setup);
    await machine.sh(`for folder in $(seq 100); do mkdir -p many/$folder; (cd many/$folder; seq 51 | xargs touch); done
      git add many; git commit -qm Many; echo edited >many/99/51; truncate -s 300M many/1/large`);
    const run = await machine.as(
      'reader',
      'git status --short; find many -type f | wc -l; wc -c <many/1/large',
    );
    expect(run.report).toBe(` M many/99/51\n?? many/1/large\n5101\n${300 * 2 ** 20}\n`);
    expect(machine.runFolders().filter((name) => name.includes('frozen'))).toEqual([]);
  });

  test('a review sees the files of its start, whatever the person does meanwhile', async () => {
    const machine = await createSealedMachine(setup);
    const { line, flags } = await callBack(() =>
      machine.sh('git switch -q main; git branch -qD change; echo later >later.txt'),
    );
    const script = `${line}; git branch --show-current; git status --short; git diff $FARERO_BASE | tail -1`;
    expect((await machine.as('reader', script, flags)).report).toBe('change\n+two\n');
    expect(machine.read('app.js')).toBe('one\n');
  });

  test('a member tests what a writer has done, and the read-only root sees it as it happens', async () => {
    const machine = await createSealedMachine(setup);
    const delegate = (role) => [
      { call: 'delegate_task', arguments: { role, prompt: 'Go.' } },
      { wait: 'reports' },
    ];
    const edit = { run: ['sh', '-c', 'echo new >next && mv next app.js; echo ignored >.env'] };

    const member = shellSteps('cat app.js .env; echo built >out && cat out; git diff --stat | head -1');
    const writer = [edit, ...delegate('member'), { say: 'Done.' }];
    const first = (await machine.json(machine.startArguments('writer-and-member', { writer, member })))
      .receipt.run;
    expect([first.tasks[1].report, first.changes.files]).toEqual([
      'new\nignored\nbuilt\n app.js | 3 +--\n',
      ['.env', 'app.js'],
    ]);

    await machine.sh('git checkout -q app.js');
    const reader = [
      { run: ['cat', 'app.js'] },
      ...delegate('writer'),
      ...shellSteps('cat app.js; touch out'),
    ];
    const roles = { reader, writer: [edit, { say: 'Done.' }] };
    const second = (await machine.json(machine.startArguments('reader-and-writer', roles))).receipt.run;
    expect(second.report).toMatch(/^new\n.*Read-only file system/);
  });
});
