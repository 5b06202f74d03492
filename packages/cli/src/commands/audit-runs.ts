import type { Pruning } from '@farero/sdk';
import type { LimitFlags, PlanFlags } from '../arguments/flags.ts';
import { drive } from '../driving/drive.ts';
import { durationOf, limitsOf } from '../driving/limits.ts';
import { outcomeOf } from '../driving/run-outcome.ts';
import type { Outcome } from '../outcome.ts';
import { stderr } from '../output/channel.ts';
import { canPrompt, confirm } from '../terminal/prompt.ts';
import { diffView, pruningView, verificationView } from '../views/audit.ts';
import { warning } from '../views/diagnostics.ts';
import { withFarero } from './with-farero.ts';

export function diff(first: string, second: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const fields = await runs.diff(first, second);
    return { fields, stdout: diffView(fields) };
  });
}

export function verify(name: string): Promise<Outcome> {
  return withFarero(async ({ runs }) => {
    const fields = await runs.verify(name);
    const outcome = { fields, stdout: verificationView(fields) };
    if (fields.verified) return outcome;
    const failed = fields.checks.filter((check) => check.status === 'failed').map((check) => check.name);
    const message = `Run ${fields.id} does not verify: ${failed.join(', ')}.`;
    const hint = 'Do not rely on what those checks name. If the record was edited, compare it with a backup.';
    return { ...outcome, problem: { status: 'failed', code: 'not-verified', message, hint } };
  });
}

export function rerun(
  name: string,
  flags: LimitFlags & Pick<PlanFlags, 'model' | 'allowHost' | 'detach'>,
): Promise<Outcome> {
  const choices = {
    limits: limitsOf(flags),
    allowHosts: flags.allowHost,
    detach: flags.detach,
    models: flags.model,
  };
  return withFarero(async ({ runs }) =>
    outcomeOf(await drive((options) => runs.rerun(name, { ...options, ...choices }))),
  );
}

export function prune(flags: {
  olderThan?: string;
  keep?: number;
  dryRun?: true;
  yes?: true;
}): Promise<Outcome> {
  const { keep, dryRun = false, yes } = flags;
  const olderThanMs = durationOf('--older-than', flags.olderThan);
  const approve = async (planned: Pruning): Promise<boolean> => {
    await stderr.print(pruningView(planned, 'Would delete'));
    return canPrompt() && confirm([], 'Delete them for good?');
  };
  return withFarero(async ({ runs }) => {
    const warnings: string[] = [];
    const onWarning = (text: string): void => void warnings.push(text);
    const pruning = await runs.prune({
      olderThanMs,
      keep,
      dryRun,
      approve: yes ? undefined : approve,
      onWarning,
    });
    return {
      fields: { dryRun, ...pruning },
      stdout: pruningView(pruning, dryRun ? 'Would delete' : 'Deleted'),
      stderr: warnings.map((text) => warning(text)),
    };
  });
}
