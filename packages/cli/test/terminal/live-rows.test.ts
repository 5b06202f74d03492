import { expect, test } from 'vitest';
import { RunProgress } from '../../src/driving/run-progress.ts';
import { layOut } from '../../src/output/lay-out.ts';
import { render } from '../../src/output/render.ts';
import { liveRows } from '../../src/views/live-rows.ts';

const model = { provider: 'claude', model: 'opus' };
const used = (cost) => ({
  inputTokens: 900,
  outputTokens: 100,
  cost,
  costSource: cost ? 'estimated' : 'unknown',
});

/** The first attempt spent tokens at an unknown cost, and the second is at work. */
function working() {
  const progress = new RunProgress();
  const events = [
    { type: 'task.created', role: 'team/lead' },
    { type: 'task.started' },
    { type: 'attempt.started', attempt: 1, model },
    { type: 'usage.recorded', attempt: 1, usage: used(null) },
    { type: 'attempt.failed', failure: { kind: 'outage', message: 'Down.' } },
    { type: 'attempt.started', attempt: 2, model },
    { type: 'turn.started' },
    { type: 'usage.recorded', attempt: 2, usage: used(1.5) },
  ];
  for (const event of events) progress.apply({ task: 't1', at: 0, ...event });
  return progress;
}

function draw(progress, { width = 100, ...moment } = {}) {
  const blocks = liveRows(progress, { height: 20, width, now: 5000, frame: 0, ...moment });
  return render(blocks, { colors: false, columns: width }, layOut).join('\n');
}

test('a call shows only while it runs, and nothing runs in a run that has stopped', () => {
  const progress = working();
  progress.noteCall('t1', 'a', 'npm test');
  progress.noteCall('t1', 'b', 'ls');
  expect(draw(progress)).toContain('▸ (1 of 2) npm test');
  progress.noteCall('t1', 'b', undefined);
  expect(draw(progress)).toMatch(/running.*\n +▸ npm test\n/);

  expect(draw(progress, { frame: undefined })).toMatch(/^◌ lead t1 +waiting[^▸]*$/);
  progress.apply({ type: 'run.waiting' });
  expect(draw(progress)).toMatch(/^◌ lead t1 +waiting[^▸]*$/);
  progress.apply({ type: 'run.resumed' });
  progress.noteCall('t1', 'a', undefined);
  expect(draw(progress)).toMatch(/^⠋ lead t1 +running.*\nTokens: .*$/);
});

test('a partial cost says so at every width', () => {
  expect(draw(working())).toMatch(
    /2,000 tokens +~\$1.50 \+ unknown.*\nTokens: 2,000. Cost: \$1.50 \(estimated\) \+ unknown/,
  );
  for (let width = 10; width < 80; width++)
    expect(draw(working(), { width })).not.toMatch(/\$(?!1\.50 (\(estimated\) )?\+ unknown)/);
});
