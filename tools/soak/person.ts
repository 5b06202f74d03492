// A checkout with a person's work in it, and what an agent does to it. Both are shell scripts, so that running them in a
// copy gives the expected files with no help from farero.
import { readTree, type Tree } from './checks/checkout.ts';
import type { Site } from './site.ts';

/** Enough that `apply` and `undo` can be killed between two of them. */
export const SOURCE_FILES = 120;

/** A commit has the same id wherever it is made. */
export const COMMIT = `GIT_AUTHOR_DATE='@0 +0000' GIT_COMMITTER_DATE='@0 +0000' git -c user.name=Soak -c user.email=soak@example.invalid commit --quiet`;

/** Committed, staged, uncommitted, untracked and ignored files. */
export const MAKE_CHECKOUT = `
git init --quiet --initial-branch=main
mkdir src old logs node_modules
for n in $(seq ${SOURCE_FILES}); do echo "file $n" >src/$n.txt; done
seq 20 >app.txt; echo tool >tool.sh; echo gone >old/gone.txt; echo plain >shape; ln -s app.txt link
printf '.env\\nlogs/\\nnode_modules/\\n' >.gitignore
git add .; ${COMMIT} -m Begin
echo staged >staged.txt; git add staged.txt
{ seq 19; echo person; } >app.txt
echo notes >notes.txt; echo draft >draft.txt
echo ignored >.env; chmod 600 .env; echo old >logs/old.log; echo kept >logs/kept.log; echo module >node_modules/module.js`;

/** Each can be repeated after a kill at any point, as a cut turn repeats them. */
export const EDITS = [
  `for n in $(seq 1 2 ${SOURCE_FILES}); do echo "changed $n" >src/$n.txt; done`,
  '{ echo agent; seq 2 19; echo person; } >app.txt; echo rewritten >notes.txt',
  `for n in $(seq 2 2 ${SOURCE_FILES}); do echo "changed $n" >src/$n.txt; done`,
  "mkdir -p new/deep; printf '\\0\\377binary' >'new/deep/a b.bin'; chmod +x tool.sh; rm -rf old",
  'rm -f link; ln -s tool.sh link; [ -d shape ] || rm -f shape; mkdir -p shape; echo inner >shape/inner.txt',
];
export const EDIT_IGNORED =
  'echo overwritten >.env; mkdir -p logs; rm -f logs/old.log; echo new >logs/new.log';
/** What the person does after the run, in a file that the agent has changed too. */
export const LATER_EDIT = 'sed -i s/^10$/later/ app.txt';

/** The checkout as it would be after these scripts. */
export async function treeAfter(site: Site, scripts: string[]): Promise<Tree> {
  const copy = site.at('expected');
  await site.shell(`rm -rf '${copy}'; cp -a . '${copy}'; cd '${copy}'\n${scripts.join('\n')}`);
  return readTree(site, copy);
}
