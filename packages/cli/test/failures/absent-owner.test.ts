import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createTeam, PANEL } from '../scenarios/support/team.ts';
import { FARERO, withReceipt } from '../support/farero.ts';
import { terminalTest } from '../support/terminal.ts';

const solo = () => createTeam({ roles: { lead: PANEL.lead }, repository: false });

test('a stopped owner is named by the commands that wait for it, and blames no agent when it goes on', async () => {
  const [kept, cancelled] = await Promise.all([solo(), solo()]);
  // Shorter than the stop, which lasts as long as the commands wait.
  const runs = [kept.start(['--idle-timeout', '14s']), cancelled.start()];
  const [lead] = await Promise.all(
    runs.map(async (run) => {
      const agent = await run.working('lead');
      await agent.call('ask_user', { question: 'Which?' });
      run.kill('SIGSTOP');
      return agent;
    }),
  );
  const asked = await Promise.all([
    kept.json(['runs', 'pause', 'last']),
    kept.json(['runs', 'send', 'last', 'Withdrawn.']),
    kept.json(['runs', 'answer', 'last', 'q1', 'Withdrawn.']),
    cancelled.json(['runs', 'cancel', 'last']),
  ]);
  expect(asked.map(({ exitCode, receipt }) => [exitCode, receipt.error.code])).toEqual(
    Array(4).fill([5, 'owner-not-responding']),
  );
  for (const run of runs) run.kill('SIGCONT');

  await kept.ok(['runs', 'answer', 'last', 'q1', 'That one.']);
  await lead.end('Waiting.');
  const prompt = await lead.report('Done.');
  expect([prompt.includes('That one.'), prompt.includes('Withdrawn.')]).toEqual([true, false]);
  const ended = await Promise.all(runs.map((run) => run.done()));
  expect(ended.map(({ receipt }) => receipt.run.status)).toEqual(['completed', 'cancelled']);
});

terminalTest('farero exits with 129 when its terminal is closed', async () => {
  const team = await solo();
  await team.launch('mkfifo', ['../status']);
  // As a login shell does, this one passes the hang-up on. The first wait ends at that signal.
  const shell = `exec 3<&0; "$NODE" "$FARERO" workflows start team/go --from ../team <&3 &
    trap 'kill -HUP $!' HUP; wait $!; wait $!; echo $? > ../status`;
  const env = { TERM: 'xterm', SHELL: '/bin/sh', NODE: process.execPath, FARERO };
  const terminal = team.launch('script', ['--quiet', '--command', shell, '/dev/null'], {
    stdin: 'pipe',
    env,
  });
  await (await team.stage.agent('lead')).turn();
  terminal.kill('SIGKILL');
  expect((await team.launch('cat', ['../status'])).stdout).toBe('129\n');
});

test.each(['gone', 'changed'])(
  'a run whose built-in agent is %s after an upgrade can be resumed',
  async (how) => {
    const team = await createTeam({
      roles: { lead: PANEL.lead, reviewer: PANEL.reviewer },
      settings: { sandbox: 'off', notify: ['sh', '-c', 'cat >> notices'] },
    });
    const [project, installed] = [path.join(FARERO, '../..'), path.join(team.root, 'installed')];
    for (const part of ['package.json', 'dist'])
      cpSync(path.join(project, part), path.join(installed, part), { recursive: true });
    symlinkSync(path.join(project, 'node_modules'), path.join(installed, 'node_modules'));
    const program = path.join(installed, 'dist/simulate-agent.js');
    // Only the first time, since a resumed lead begins its turn again.
    const upgrade = `mkdir ../upgraded && ${how === 'gone' ? 'rm "$0"' : `echo 'require("./chunk-not-yet-unpacked.js")' > "$0"`}`;
    const script = team.write('../script.json', {
      roles: {
        lead: [
          { run: ['sh', '-c', upgrade, program] },
          { call: 'delegate_task', arguments: { role: 'reviewer', prompt: 'Look.' } },
          { wait: 'reports' },
          { say: '{{result}}' },
        ],
        reviewer: [{ say: 'Looked.' }],
      },
    });
    const start = ['workflows', 'start', 'team/go', '--from', team.source, '--simulate', script, '--json'];
    const first = withReceipt(
      await team.launch(process.execPath, [path.join(installed, 'dist/farero.js'), ...start]),
    );
    expect([first.exitCode, first.receipt.error?.code]).toEqual([5, 'farero-replaced']);
    expect(JSON.parse(readFileSync(path.join(team.home, 'notices'), 'utf8'))).toMatchObject({
      event: 'paused',
      run: { status: 'interrupted' },
    });
    const { run } = await team.ok(['runs', 'resume', 'last']);
    expect([run.status, run.tasks[1].report]).toEqual(['completed', 'Looked.']);
  },
);
