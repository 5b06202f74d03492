import path from 'node:path';

/** A PATH with these programs of the machine and no others, so that no agent of its own is found. */
export async function barePath({ launch, root }) {
  const folder = path.join(root, 'bin');
  const script =
    'mkdir "$0"; for name in node npm sh git bwrap; do found=$(command -v $name) && ln -s "$found" "$0"; done';
  await launch('sh', ['-c', script, folder]);
  return { PATH: folder };
}
