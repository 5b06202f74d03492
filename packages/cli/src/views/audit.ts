import { nameSome, plural } from '@farero/base';
import type { Difference, Pruning, RunDiff, RunVerification } from '@farero/sdk';
import { dim, green, line, red, section, table, type Block } from '../output/blocks.ts';
import { patchLines } from './patch.ts';
import { localTime, statusWord } from './words.ts';

const CHECK_MARKS = { ok: green('✓'), failed: red('✗'), skipped: dim('-') };
const RUNS_NAMED = 20;

export function diffView({ runs, differences }: RunDiff): Block[] {
  const heads = runs.map((run, index) => [
    index === 0 ? red('-') : green('+'),
    run.id,
    statusWord(run.status),
    run.workflow,
    localTime(run.startedAt),
  ]);
  const sections = [...new Set(differences.map((difference) => difference.section))].flatMap((name) =>
    section(
      name.charAt(0).toUpperCase() + name.slice(1),
      differences.filter((difference) => difference.section === name).flatMap(differenceView),
    ),
  );
  return [table(heads), ...(sections.length > 0 ? sections : [line('Nothing differs.')])];
}

function differenceView({ subject, before, after, patch }: Difference): Block[] {
  const head = ['  ', dim(`${subject}:`)];
  if (patch === undefined) return [line(head, ' ', red(before ?? '(none)'), ' → ', green(after ?? '(none)'))];
  return [line(head), ...patchLines(patch.split('\n'), 4)];
}

export function verificationView({ id, verified, checks }: RunVerification): Block[] {
  const rows = checks.flatMap(({ name, status, detail, problems }) => [
    [CHECK_MARKS[status], dim(name), detail],
    ...problems.map((problem) => ['', '', problem]),
  ]);
  return [table(rows), ...(verified ? [line(`Run ${id} verifies.`)] : [])];
}

export function pruningView(
  { pruned, skipped, rescued = [] }: Pruning,
  verb: 'Deleted' | 'Would delete',
): Block[] {
  const more = (all: unknown[]): Block[] =>
    all.length > RUNS_NAMED ? [line(dim(`  and ${all.length - RUNS_NAMED} more, which --json lists`))] : [];
  const reasons = skipped.slice(0, RUNS_NAMED).map(({ id, message }) => [id, message]);
  const folders = rescued.slice(0, RUNS_NAMED).map(({ folder, files }) => [folder, nameSome(files)]);
  return [
    line(`${verb} ${plural(pruned.length, 'run')}.`),
    ...pruned.slice(0, RUNS_NAMED).map((id) => line(`  ${id}`)),
    ...more(pruned),
    ...section(
      'Your files that a run had deleted or overwritten, and git does not have',
      rescued.length === 0 ? [] : [table(folders, { indent: 2 }), ...more(rescued)],
    ),
    ...section('Skipped', skipped.length === 0 ? [] : [table(reasons, { indent: 2 }), ...more(skipped)]),
  ];
}
