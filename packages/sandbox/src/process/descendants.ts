import { readdir, readFile } from 'node:fs/promises';

/** The processes below `root`, whatever their group or session. */
export async function descendantsOf(root: number): Promise<number[]> {
  const childrenOf = process.platform === 'linux' ? childrenFromProc : childrenFromPgrep;
  // A process may end while it is being read, and then has no children.
  const children = await childrenOf(root).catch(() => '');
  const pids = (children.match(/\d+/g) ?? []).map(Number);
  return [...pids, ...(await Promise.all(pids.map(descendantsOf))).flat()];
}

async function childrenFromProc(pid: number): Promise<string> {
  const threads = await readdir(`/proc/${pid}/task`);
  const read = (thread: string): Promise<string> =>
    readFile(`/proc/${pid}/task/${thread}/children`, 'utf8').catch(() => '');
  return (await Promise.all(threads.map(read))).join(' ');
}

async function childrenFromPgrep(pid: number): Promise<string> {
  const { execa } = await import('execa');
  return (await execa('/usr/bin/pgrep', ['-P', String(pid)])).stdout;
}
