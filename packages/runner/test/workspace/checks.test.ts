import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { MINUTE, startRun } from '../support/test-run.ts';

test('a failed check sends the lead back with its output, and the run completes once it passes', async () => {
  const run = await startRun({ checks: ['test -f done || { echo not yet; exit 3; }'] });
  (await run.agents.turnOf('lead')).end('Done.');
  const again = await run.agents.turnOf('lead');
  expect(again.prompt).toMatch(/exited with 3[^]*not yet\n/);
  writeFileSync(path.join(run.engine.cwd, 'done'), '');
  again.end('Done now.');
  expect(await run.stopped).toMatchObject({ status: 'completed', changes: { files: ['done'] } });
});

test('a check that prints nothing for the idle timeout is stopped', async () => {
  const run = await startRun({ checks: ['tail -f /dev/null'], limits: { idleTimeoutMs: 3 * MINUTE } });
  (await run.agents.turnOf('lead')).end('Done.');
  await run.event('check.started');
  await run.clock.untilTimerOf(3 * MINUTE);
  run.clock.advance(3 * MINUTE);
  expect((await run.agents.turnOf('lead')).prompt).toContain('printed nothing for 3m');
});
