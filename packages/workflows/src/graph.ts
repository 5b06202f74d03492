import type { AnyStateMachine } from 'xstate';
import { runMachine } from './machines/run-machine.ts';
import { taskMachine } from './machines/task-machine.ts';
import { delegatesOf, type Seat } from './roster.ts';

/** Mermaid source, one diagram each. */
export interface Graph {
  delegation: string;
  run: string;
  task: string;
}

/** Draws a template's delegation edges, and the very machines that would run it. */
export function drawGraph(roles: readonly [Seat, ...Seat[]]): Graph {
  return {
    delegation: drawDelegation(roles),
    run: drawMachine(runMachine).replace('startRoot', `startRoot(${escape(roles[0].selector)})`),
    task: drawMachine(taskMachine),
  };
}

function drawDelegation(roles: readonly Seat[]): string {
  const id = (role: Seat): string => `r${roles.indexOf(role)}`;
  const nodes = roles.map((role, index) => {
    const traits = [...(index === 0 ? ['root'] : []), role.readOnly ? 'read-only' : 'may write'];
    return `${id(role)}["${escape(role.selector)}<br>${traits.join(', ')}"]`;
  });
  const edges = roles.flatMap((from) =>
    delegatesOf({ roles }, from.selector).map((to) => `${id(from)} --> ${id(to)}`),
  );
  return diagram('flowchart LR', [...nodes, ...edges]);
}

function drawMachine({ root }: AnyStateMachine): string {
  const edges = Object.values(root.states).flatMap((from) => {
    if (from.type === 'final') return [`${from.key} --> [*]`];
    return [...from.transitions.values()].flat().flatMap(({ target, eventType, actions }) => {
      // An event that neither moves the machine nor has an action would only crowd the diagram.
      if (target === undefined && actions.length === 0) return [];
      const to = target?.[0] ?? from;
      const label = [eventType, ...actions, ...(target ? to.entry : [])] as string[];
      return `${from.key} --> ${to.key}: ${label.join(' / ')}`;
    });
  });
  return diagram('stateDiagram-v2', [`[*] --> ${root.initial.target[0]?.key ?? ''}`, ...edges]);
}

function diagram(kind: string, lines: string[]): string {
  return [kind, ...lines.map((line) => `  ${line}`)].join('\n');
}

/** Mermaid reads `#NUMBER;` as that character, wherever it stands. */
function escape(text: string): string {
  return text.replace(/[^\w/.-]/gu, (character) => `#${character.codePointAt(0) ?? 0};`);
}
