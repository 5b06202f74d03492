// What keeps a run from completing, worked out from the oracle's own notes. It shares no code with the source.
import { mayDelegate } from './team-rules.ts';

/** Of the tasks that completed or failed, those that failed and have no later one in their role and maker. */
export function latestFailures({ tasks }) {
  const ended = [...tasks.values()].filter(({ outcome }) => outcome === 'completed' || outcome === 'failed');
  return ended
    .filter((task) => task.outcome === 'failed')
    .filter(
      (task) => ended.findLast(({ role, maker }) => role === task.role && maker === task.maker) === task,
    )
    .map(({ id, role, maker }) => ({ task: id, role, maker }));
}

export function lacking(run) {
  const { plan, tasks, verdict, alone } = run;
  const failed = latestFailures(run);
  const reported = [...tasks.values()].filter((task) => task.parent && task.outcome === 'completed');
  const roles = plan.requirements.roles.filter(
    (role) => ![...reported, ...failed].some((it) => it.role === role),
  );
  const hasMembers = plan.roles.some(({ selector }) => mayDelegate(plan, plan.roles[0].selector, selector));
  return {
    ...(failed.length > 0 && { failed }),
    ...(roles.length > 0 && { roles }),
    ...(hasMembers && !alone && reported.length + failed.length + roles.length === 0 && { members: true }),
    ...(plan.requirements.resultSchema && !verdict && { result: true }),
  };
}
