import { FareroError } from '@farero/base';
import { isSandboxed } from '@farero/history';
import type { Engine } from '@farero/store';
import { hasSharedWork, type Plan } from '@farero/workflows';
import { hostsAllowedIn } from '../plan/access.ts';
import { makePlan, type Planned } from '../plan/make-plan.ts';
import type { PlanOptions } from '../plan/plan-options.ts';
import { workspaceToContinue } from './same-workspace.ts';

const BUILD = { workflow: 'change-build/change-build' };

/** The files, the base and the project file are the reviewed run's, and the objective is its findings. */
export type FixPlanOptions = Pick<
  PlanOptions,
  | 'labels'
  | 'from'
  | 'simulate'
  | 'models'
  | 'with'
  | 'sandbox'
  | 'allowHosts'
  | 'setup'
  | 'unattended'
  | 'checks'
  | 'limits'
  | 'onWarning'
>;

/** Plans `change-build` on the files that run `id` reviewed, or on its work if it made that in a private clone. */
export async function planFix(
  engine: Engine,
  { id, plan: reviewed }: { id: string; plan: Plan },
  options: FixPlanOptions,
): Promise<Planned> {
  const warn = onceEach(options.onWarning);
  const sharesClone = hasSharedWork(reviewed);
  if (sharesClone && options.setup !== undefined) {
    throw new FareroError(
      'usage',
      'nothing-to-set-up',
      `The fix works in the clone of run ${id}, which is set up.`,
      {
        hint: 'Leave out --setup.',
      },
    );
  }
  // A clone that nobody could write in held only a copy of the checkout.
  const workspace = await workspaceToContinue(
    id,
    { ...reviewed, worktree: sharesClone },
    warn,
    `runs fix ${id}`,
  );
  const { plan, ...planned } = await makePlan(
    engine,
    BUILD,
    {
      ...options,
      ...inheritCommands(reviewed, options, warn),
      head: workspace.head && workspace.commit,
      base: workspace.mergeBase,
      projectRef: reviewed.projectRef,
      worktree: true,
      labels: { ...reviewed.labels, ...options.labels },
      allowHosts: [...hostsAllowedIn(engine, id, reviewed), ...(options.allowHosts ?? [])],
      // The findings of a simulation are made up. Its script is for other roles.
      simulate: options.simulate ?? reviewed.simulate !== undefined,
      onWarning: warn,
    },
    { folder: workspace.path },
  );
  const inClone = sharesClone && {
    continues: { run: id, origin: reviewed.continues?.origin ?? id },
    setup: reviewed.setup,
  };
  return { ...planned, plan: { ...plan, workspace, rules: reviewed.rules, fixes: id, ...inClone } };
}

/** The reviewed run's commands may be its project file's, so they stay in a sandbox if they ran in one. */
function inheritCommands(
  reviewed: Plan,
  { sandbox, setup, checks }: FixPlanOptions,
  warn: (text: string) => void,
): Pick<PlanOptions, 'sandbox' | 'setup' | 'checks'> {
  const before = { setup: reviewed.setup, checks: reviewed.requirements.checks };
  const inherited = { setup: setup ?? before.setup, checks: checks ?? before.checks };
  if (!isSandboxed(reviewed)) return inherited;
  if (sandbox === undefined || sandbox === 'required') return { ...inherited, sandbox: 'required' };
  if (inherited.setup !== setup || (checks === undefined && before.checks.length > 0))
    warn(`The earlier run's set-up and checks ran in a sandbox, so --sandbox ${sandbox} leaves them out.`);
  return {};
}

/** The workspace is inspected twice: against the earlier run, and for the new plan. */
function onceEach(onWarning: PlanOptions['onWarning']): (text: string) => void {
  const given = new Set<string>();
  return (text) => {
    if (!given.has(text)) onWarning?.(text);
    given.add(text);
  };
}
