// Who may delegate and who may start, worked out the slow and literal way. It shares no code with the source.

export const roleIn = (plan, selector) => plan.roles.find((role) => role.selector === selector);

export function mayDelegate(plan, fromSelector, toSelector) {
  const [from, to] = [roleIn(plan, fromSelector), roleIn(plan, toSelector)];
  if (to === undefined || !from.delegation) return false;
  if (plan.roles.indexOf(to) <= plan.roles.indexOf(from)) return false;
  return from === plan.roles[0] || !from.readOnly || to.readOnly;
}

export function chainOf(plan, task) {
  const { fanout, models } = roleIn(plan, task.role);
  return fanout ? models.filter(({ maker }) => maker === task.maker) : models;
}

export const isOpen = (task) => task.outcome === undefined;
export const hasOpenChild = (task) => task.children.some(isOpen);
export const ancestorsOf = (task) => (task.parent ? [task.parent, ...ancestorsOf(task.parent)] : []);
export const isWritingMember = (plan, task) => task.parent !== undefined && !roleIn(plan, task.role).readOnly;

function ownsClone(plan, task) {
  const { concurrent, fanout } = roleIn(plan, task.role);
  return plan.workspace.root && isWritingMember(plan, task) && (concurrent || fanout);
}

/** The task in whose clone it works, if any. */
export const placeOf = (plan, task) => [task, ...ancestorsOf(task)].find((other) => ownsClone(plan, other));

/** Which of its role, a slot and the write turn a queued task cannot have. */
export function lacks({ plan, limits, open }, task) {
  const holders = open.filter((other) => other.started);
  const { concurrent, fanout } = roleIn(plan, task.role);
  const blocksWriting = (other) =>
    isWritingMember(plan, other) &&
    placeOf(plan, other) === placeOf(plan, task) &&
    !ancestorsOf(task).includes(other);
  return [
    !concurrent && !fanout && holders.some((other) => other.role === task.role) && 'role',
    holders.filter((other) => !hasOpenChild(other)).length >= limits.maxParallel && 'slot',
    isWritingMember(plan, task) && holders.some(blocksWriting) && 'write turn',
  ].filter(Boolean);
}

export const oldestStartable = (run) =>
  run.open.find((task) => !task.started && lacks(run, task).length === 0);
