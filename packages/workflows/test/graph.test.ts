import { expect, test } from 'vitest';
import { drawGraph } from '../src/index.ts';
import { lead, role } from './support/plans.ts';

const linesOf = (diagram) => diagram.split('\n').map((line) => line.trim());

test('draws only the delegations that are allowed', () => {
  const roles = [
    lead(),
    role('reader', { delegation: true }),
    role('writer', { readOnly: false }),
    role('judge'),
  ];
  expect(linesOf(drawGraph(roles).delegation)).toEqual([
    'flowchart LR',
    'r0["team/lead<br>root, read-only"]',
    'r1["team/reader<br>read-only"]',
    'r2["team/writer<br>may write"]',
    'r3["team/judge<br>read-only"]',
    ...['r0 --> r1', 'r0 --> r2', 'r0 --> r3', 'r1 --> r3'],
  ]);
});

test('draws the machines with their actions', () => {
  const { run, task } = drawGraph([lead()]);
  expect(linesOf(run)).toEqual(
    expect.arrayContaining([
      '[*] --> planned',
      'planned --> running: run.started / startRoot(team/lead)',
      'ending --> ending: run.resumed / finish',
      'completed --> [*]',
    ]),
  );
  expect(linesOf(task)).toEqual(
    expect.arrayContaining([
      '[*] --> queued',
      'ready --> inTurn: turn.started / runTurn',
      'waiting --> waiting: attempt.stopped / stopAgent',
    ]),
  );
});

test('a name cannot break out of its label', () => {
  const { delegation, run } = drawGraph([lead({ selector: 'a"]\n<b>' })]);
  for (const diagram of [delegation, run]) expect(diagram).toContain('a#34;#93;#10;#60;b#62;');
});
