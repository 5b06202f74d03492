import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import fc from 'fast-check';
import { rawPath } from '../../../../tools/testing/tree-state.ts';
import { env, temporaryFolder } from '../support/files.ts';

/** With one character for each byte. They are few, so that steps meet at the same paths. */
const NAMES = [
  ...[
    'a',
    'b.log',
    'cache',
    'two words',
    '-rf',
    ':(top)*',
    'line\nbreak',
    '"quo\\ted"',
    'caf\xc3\xa9',
    '__proto__',
  ],
  ...(process.platform === 'linux' ? ['caf\xe9'] : []),
];
const CONTENTS = [
  '',
  'one\n',
  'two\n',
  'one\ntwo\nthree\nfour\nfive',
  'mixed\r\nends\n',
  '\0\x01\xff',
  'caf\xe9\n',
];
const GIT_OF_A_PERSON = [
  'add --all',
  'commit --quiet --message=More',
  'add --all --intent-to-add',
  'add --force --all',
  'update-index --split-index',
];
const GIT_OF_A_WRITER = [
  'clean -ffdx',
  'reset --hard',
  'checkout -- .',
  'add --all',
  'commit --quiet --all --message=Writer',
  'stash --all',
  'switch --create other',
  'switch --detach',
  'rm -r --cached .',
];

const path = fc
  .array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));
const content = fc.constantFrom(...CONTENTS);
/** Picks among the paths that are there at the time. */
const existing = fc.nat(50);

const making = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({ write: path, content, mode: fc.constantFrom(0o644, 0o755, 0o600, 0o444, 0o664) }),
  },
  {
    weight: 1,
    arbitrary: fc.record({ link: path, target: fc.constantFrom('a', '..', 'missing\xe9', 'OUTSIDE') }),
  },
  { weight: 1, arbitrary: fc.record({ folder: path }) },
);
const editing = fc.oneof(
  fc.record({ append: existing, content }),
  fc.record({ overwrite: existing, content }),
  fc.record({ remove: existing }),
  fc.record({ chmod: existing, mode: fc.constantFrom(0o700, 0o755, 0o750) }),
  fc.record({ move: existing, to: path }),
  fc.record({ swap: existing, target: fc.constantFrom('OUTSIDE', 'FILE', 'FOLDER') }),
);
const steps = (minLength, maxLength, ...kinds) => fc.array(fc.oneof(...kinds), { minLength, maxLength });
const gitStep = (commands) => fc.record({ git: fc.constantFrom(...commands) });

export const checkouts = fc.record({
  kind: fc.constantFrom('repository', 'repository', 'repository', 'converting', 'no commit', 'plain folder'),
  committed: steps(3, 10, making),
  later: steps(2, 10, making, editing, gitStep(GIT_OF_A_PERSON), fc.record({ hide: existing })),
});
export const writers = steps(1, 10, making, editing, editing, gitStep(GIT_OF_A_WRITER));
export const edits = steps(0, 4, making, editing);

/** A step may well fail, as `git commit` does with nothing staged. */
function tryGit(top, words, input?) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const variables = { ...env, GIT_DIR: `${top}/.git`, GIT_WORK_TREE: top };
  if (words.startsWith('init') || fs.existsSync(`${top}/.git`))
    spawnSync('git', [...identity, ...words.split(' ')], { cwd: top, env: variables, input });
}

export function makeCheckout({ kind, committed, later }, outside) {
  const top = temporaryFolder({ '.gitignore': '*.log\ncache/\n' });
  if (kind !== 'plain folder') tryGit(top, 'init --initial-branch=main');
  if (kind === 'converting') fs.writeFileSync(`${top}/.gitattributes`, '* text=auto\n');
  play(top, committed, outside);
  if (kind !== 'no commit') for (const words of ['add --all', 'commit --message=First']) tryGit(top, words);
  play(top, later, outside);
  return top;
}

/** `outside` is a folder that links lead to. No step writes through a link. */
export function play(top, all, outside) {
  const at = (name) => rawPath(top, name);
  const statsAt = (name) => fs.lstatSync(at(name), { throwIfNoEntry: false });
  const list = (folder) =>
    fs
      .readdirSync(at(folder), 'latin1')
      .filter((name) => name !== '.git')
      .sort()
      .flatMap((name) => [
        folder + name,
        ...(statsAt(folder + name).isDirectory() ? list(`${folder}${name}/`) : []),
      ]);
  const remove = (name) => {
    if (!statsAt(name)?.isDirectory()) return statsAt(name) && fs.unlinkSync(at(name));
    for (const child of fs.readdirSync(at(name), 'latin1')) remove(`${name}/${child}`);
    fs.rmdirSync(at(name));
  };
  const clear = (name) => {
    name.split('/').reduce((folder, next) => {
      if (!statsAt(folder)?.isDirectory()) remove(folder);
      fs.mkdirSync(at(folder), { recursive: true });
      return `${folder}/${next}`;
    });
    remove(name);
    return at(name);
  };
  const link = (name, target) =>
    fs.symlinkSync(target === 'OUTSIDE' ? outside : Buffer.from(target, 'latin1'), clear(name));

  for (const step of all) {
    const paths = list('');
    const picked =
      step.append ?? step.overwrite ?? step.remove ?? step.chmod ?? step.move ?? step.swap ?? step.hide;
    const name = paths[picked % paths.length];
    if ('git' in step) tryGit(top, step.git);
    else if ('write' in step) fs.writeFileSync(clear(step.write), step.content, 'latin1');
    else if ('link' in step) link(step.link, step.target);
    else if ('folder' in step) fs.mkdirSync(clear(step.folder));
    if ('write' in step) fs.chmodSync(at(step.write), step.mode);
    if (name === undefined) continue;

    const isWritable = statsAt(name).isFile() && statsAt(name).mode & 0o200;
    if ('append' in step && isWritable) fs.appendFileSync(at(name), step.content, 'latin1');
    if ('overwrite' in step && isWritable) fs.writeFileSync(at(name), step.content, 'latin1');
    if ('remove' in step) remove(name);
    if ('chmod' in step && !statsAt(name).isSymbolicLink()) fs.chmodSync(at(name), step.mode);
    if ('hide' in step)
      tryGit(top, 'update-index --assume-unchanged -z --stdin', Buffer.from(`${name}\0`, 'latin1'));
    if ('move' in step) {
      fs.renameSync(at(name), at('moving'));
      fs.renameSync(at('moving'), clear(step.to));
    }
    if (!('swap' in step)) continue;
    if (step.target === 'FILE') fs.writeFileSync(clear(name), 'swapped\n');
    else if (step.target === 'FOLDER') fs.writeFileSync(clear(`${name}/a`), 'swapped\n');
    else link(name, step.target);
  }
}
