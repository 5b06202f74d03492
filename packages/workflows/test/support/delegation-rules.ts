// What a new task requires of the run and of its parent.
import assert from 'node:assert/strict';
import { chainOf, mayDelegate, roleIn } from './team-rules.ts';

export function createTask(run, event) {
  const { task: id, role, maker, prompt, continues } = event;
  const parent = run.tasks.get(event.parent);
  const task = {
    ...{ id, role, maker, prompt, parent, continues, conversation: continues?.conversation ?? id },
    ...{
      attempts: 0,
      questions: new Map(),
      grants: new Set(),
      children: [],
      mail: [],
      made: [],
      repeatable: [],
    },
    ...{ refused: [], failedOn: [], strikes: new Map() },
  };
  assert(!run.tasks.has(id), 'ids are not reused');
  if (run.tasks.size === 0) assert(role === run.plan.roles[0].selector && !parent, 'the root comes first');
  else checkDelegation(run, parent, task);
  run.tasks.set(id, task);
  if (parent) parent.held = undefined;
  parent?.children.push(task);
  parent?.made.push(task);
}

function checkDelegation(run, parent, task) {
  const { role, maker, prompt, continues } = task;
  assert(parent.inTurn && mayDelegate(run.plan, parent.role, role), 'the parent may delegate to the role');
  assert(run.tasks.size < run.limits.maxTasks, 'the limit on tasks holds');
  assert.equal(maker !== undefined, roleIn(run.plan, role).fanout !== undefined, 'a maker goes with fanout');
  assert(chainOf(run.plan, task).length > 0, 'the maker has a chain');
  const isSame = (other) => other.role === role && other.maker === maker;
  const isTwin = (other) => isSame(other) && other.prompt.digest === prompt.digest;
  assert(!parent.repeatable.some(isTwin), 'a repeated delegation gets the existing task');
  run.note('a member delegated', parent.parent !== undefined);
  run.note('fanned out', maker !== undefined);
  if (continues === undefined) return;
  const previous = run.tasks.get(continues.task);
  assert(previous.parent === parent && isSame(previous), "only the caller's task of that role is continued");
  assert(!run.open.some((other) => other.conversation === task.conversation), 'one task in a conversation');
  run.note('continued a conversation');
}
