import { plural } from '@farero/base';
import { leftByUndo, undoSteps, type Applied, type RunChanges, type Undone } from '@farero/sdk';
import { cyan, dim, green, line, red, section, table, type Block, type Text } from '../output/blocks.ts';
import { commandLine } from './next-steps.ts';
import { patchLines } from './patch.ts';

const FILES_LISTED = 50;

export function patchView(patch: string): Block[] {
  const lines = patch.replace(/^GIT binary patch\n.*?\n\n.*?\n\n/gms, 'The file is binary.\n').split(/\r?\n/);
  return patchLines(lines.slice(0, -1));
}

/** What the patch leaves out, as lines that `git apply` passes over. */
export function patchNotes({ files, unkept }: RunChanges): Block[] {
  const named = files.filter(({ inPatch }) => !inPatch);
  return [
    ...named.map(({ path, change, ignored }) =>
      line(dim(`# ${change}, ${ignored ? 'ignored' : 'not shown'}: `), path),
    ),
    ...unkept.map((path) => line(dim('# changed, not kept: '), path)),
  ];
}

export function statView({ files, unkept }: RunChanges): Block[] {
  const rows = files.map(({ path, change, lines, ignored, branch }): Text[] => [
    change,
    path,
    lines ? [green(`+${lines.added}`), ' ', red(`-${lines.removed}`)] : dim(ignored ? 'ignored' : ''),
    dim(branch ?? ''),
  ]);
  return [table([...rows, ...unkept.map((path) => ['changed', path, dim('not kept'), ''])])];
}

export function appliedView({ id, checkout, files, conflicts }: Applied): Block[] {
  if (files.length + conflicts.length === 0) return [line(`${checkout} has the work of run ${id} already.`)];
  const conflicting = new Set(conflicts);
  return [
    line(`Applied run ${id} to ${checkout}.`),
    ...listed([
      ...conflicts.map((path) => [red('conflict'), path]),
      ...files.filter(({ path }) => !conflicting.has(path)).map(({ path, change }) => [change, path]),
    ]),
    ...(conflicts.length > 0
      ? []
      : [line(dim('Nothing is staged. To take it back: '), cyan(commandLine(`runs undo ${id}`)))]),
  ];
}

export function undoneView(undone: Undone, { isDone }: { isDone: boolean }): Block[] {
  const { id, checkout } = undone;
  const rows = undoSteps(undone, { isDone });
  const staying = leftByUndo(undone).map(({ subject, reason }) => [subject, dim(reason)]);
  const head = rows.length === 0 ? `Nothing of run ${id} is left to take back in ${checkout}.` : undefined;
  return [
    line(head ?? (isDone ? `Took back run ${id} in ${checkout}.` : `To take back run ${id} in ${checkout}:`)),
    ...listed(rows),
    ...(isDone && !head ? [line(dim('To put it back: '), cyan(commandLine(`runs apply ${id}`)))] : []),
    ...section('Left as it is', listed(staying)),
  ];
}

/** From the details of the error `edit-conflict`. */
export function conflictList(details: Record<string, unknown>): Block[] {
  const conflicts = details.conflicts as { path: string; wanted?: string }[];
  return listed(
    conflicts.map(({ path, wanted }) => [path, dim(wanted ? `copy: ${wanted}` : 'to be removed')]),
  );
}

function listed(rows: Text[][]): Block[] {
  const more = rows.length - FILES_LISTED;
  return [
    ...(rows.length > 0 ? [table(rows.slice(0, FILES_LISTED), { indent: 2 })] : []),
    ...(more > 0 ? [line(dim(`  and ${plural(more, 'more file')}, which --json lists`))] : []),
  ];
}
