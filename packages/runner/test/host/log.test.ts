import { readFileSync } from 'node:fs';
import { openConversation } from '@farero/agents';
import { logFile } from '@farero/history';
import { expect, test } from 'vitest';
import { hasSandbox } from '../../../../tools/testing/sandbox.ts';
import { RUN, startRun } from '../support/test-run.ts';

const linesOf = ({ engine }) =>
  readFileSync(logFile(engine.home, RUN), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('a run that goes well logs only its owner’s coming and going', async () => {
  const run = await startRun();
  (await run.agents.turnOf('lead')).end('Done.');
  await run.stopped;
  expect(linesOf(run).map(({ msg }) => msg)).toEqual(['this process took the run', 'run.completed']);
});

test.runIf(hasSandbox)(
  'an agent that will not start is logged with its command, mounts, hosts and exit',
  async () => {
    const provider = {
      command: ['/bin/sh', '-c', 'exit 3', 'dummy-key-0123456789'],
      hosts: ['models.example'],
      env: { DUMMY_API_KEY: 'dummy-key-0123456789' },
    };
    const run = await startRun({ provider, sandbox: 'required', openConversation });
    await run.event('attempt.failed');
    const line = linesOf(run).find(({ msg }) => msg === 'the agent failed');
    expect(line).toMatchObject({
      task: 't1',
      provider: 'fake',
      command: '/bin/sh',
      args: ['-c', 'exit 3', expect.any(String)],
      hosts: expect.arrayContaining(['models.example']),
      sandbox: { mounts: expect.any(Array), writable: expect.arrayContaining([run.engine.cwd]) },
      exit: { code: 3 },
    });
    expect(JSON.stringify(line)).not.toContain('dummy-key-0123456789');
  },
);
