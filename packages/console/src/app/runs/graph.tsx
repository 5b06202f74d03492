import { figure } from '@farero/base';
import { shortName } from '@farero/sdk';
import { useMemo, useState, type ReactNode } from 'react';
import type { TaskOutline } from '../../server/outline.ts';
import { duration } from '../format.ts';
import { StatusBadge } from '../parts/badges.tsx';
import { Pager } from '../parts/controls.tsx';
import { Card } from '../parts/layout.tsx';

const PAGE_SIZE = 10;
/** In a larger run, only the root and the way to the selected task are unfolded. */
const MAX_UNFOLDED_TASKS = 100;

export interface Selection {
  selected: string;
  onSelect: (task: string) => void;
}

interface Tree extends Selection {
  childrenOf: Map<string | undefined, TaskOutline[]>;
  /** The selected task and its ancestors. */
  path: Set<string>;
  isLarge: boolean;
}

export function Graph({ tasks, ...selection }: { tasks: TaskOutline[] } & Selection): ReactNode {
  const [filter, setFilter] = useState('');
  const byId = useMemo(() => new Map(tasks.map((task) => [task.id, task])), [tasks]);
  const childrenOf = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = tasks.filter((task) => words.every((word) => matchesWord(task, word)));
    const shown = withAncestors(
      byId,
      matches.map(({ id }) => id),
    );
    const children: Tree['childrenOf'] = new Map([[undefined, []]]);
    // A parent comes before its children in `tasks`.
    for (const task of tasks) if (shown.has(task.id)) children.set(task.id, []).get(task.parent)?.push(task);
    return children;
  }, [tasks, byId, filter]);

  const tree = {
    ...selection,
    childrenOf,
    path: withAncestors(byId, [selection.selected]),
    isLarge: tasks.length > MAX_UNFOLDED_TASKS,
  };
  const finder = tasks.length > PAGE_SIZE && (
    <input
      type="search"
      aria-label="Find tasks"
      placeholder="Task, role or status"
      value={filter}
      onChange={({ target }) => setFilter(target.value)}
    />
  );
  return (
    <Card title="Delegation" actions={finder}>
      <div className="graph">
        <Branches key={filter} tree={tree} />
        {childrenOf.get(undefined)?.length === 0 && <p className="muted">No task matches.</p>}
      </div>
    </Card>
  );
}

function Branches({ tree, parent }: { tree: Tree; parent?: string }): ReactNode {
  const tasks = tree.childrenOf.get(parent) ?? [];
  // A page chosen with the pager holds only until another task is selected.
  const [turned, turn] = useState<{ page: number; selected: string }>();
  const ofSelected = Math.floor(
    Math.max(
      0,
      tasks.findIndex(({ id }) => tree.path.has(id)),
    ) / PAGE_SIZE,
  );
  const page = turned?.selected === tree.selected ? turned.page : ofSelected;
  const [from, to] = [page * PAGE_SIZE, Math.min(tasks.length, (page + 1) * PAGE_SIZE)];
  if (tasks.length === 0) return null;
  return (
    <>
      <ul>
        {tasks.slice(from, to).map((task) => (
          <li key={task.id}>
            <Node task={task} tree={tree} />
          </li>
        ))}
      </ul>
      <Pager
        label={`${figure(from + 1)} to ${figure(to)} of ${figure(tasks.length)}`}
        value={page}
        more={to < tasks.length}
        onChange={(next) => turn({ page: next, selected: tree.selected })}
      />
    </>
  );
}

function Node({ task, tree }: { task: TaskOutline; tree: Tree }): ReactNode {
  const isUnfolded = !tree.isLarge || task.parent === undefined || tree.path.has(task.id);
  const folded = isUnfolded ? 0 : (tree.childrenOf.get(task.id)?.length ?? 0);
  const notes = [
    task.id,
    task.model,
    task.startedAt && task.endedAt && duration(task),
    folded > 0 && `${figure(folded)} below`,
  ];
  return (
    <>
      <button
        className="node"
        aria-pressed={task.id === tree.selected}
        onClick={() => tree.onSelect(task.id)}
      >
        <strong>{shortName(task.role)}</strong>
        <small>{notes.filter(Boolean).join(' · ')}</small>
        <StatusBadge status={task.status} />
      </button>
      {isUnfolded && <Branches tree={tree} parent={task.id} />}
    </>
  );
}

function matchesWord({ id, role, status }: TaskOutline, word: string): boolean {
  return id === word || status.startsWith(word) || shortName(role).toLowerCase().includes(word);
}

function withAncestors(byId: Map<string, TaskOutline>, ids: string[]): Set<string> {
  const all = new Set(ids);
  // Iterating a Set also visits the entries that are added during the loop.
  for (const id of all) all.add(byId.get(id)?.parent ?? id);
  return all;
}
