import { expect, test } from 'vitest';
import { collect, createTeam, models } from '../scenarios/support/team.ts';

const ODD = `--help "double" 'single' $(touch planted) \`id\` %s $& \\ 🧑‍🚀 \u001b[2J\u001b]0;title\u0007 \u009b31m`;
const CONTROLS = /[^\P{Cc}\n\t]/u;

const roles = {
  lead: { title: ODD, instructions: ODD, models: models('m1') },
  reviewer: { description: ODD, instructions: ODD, readOnly: true, models: models('m2') },
};

test('a 2 MB objective, brief and report arrive byte for byte, and never through argv or the environment', async () => {
  const team = await createTeam({ roles });
  const huge = `${ODD}\r\n`.repeat(Math.ceil(2_000_000 / ODD.length));
  const run = team.start(['--objective-file', team.write('../objective.txt', huge)]);
  const lead = await run.working('lead');
  expect(lead.prompt.endsWith(huge)).toBe(true);
  expect(lead.prompt.slice(0, -huge.length)).toContain(`# Your role\n\n${ODD}`);
  await lead.delegate('reviewer', huge);
  const reviewer = await run.working('reviewer');
  expect(reviewer.prompt.endsWith(huge)).toBe(true);
  expect(JSON.stringify([lead.argv, lead.env, reviewer.argv, reviewer.env])).not.toContain('planted');

  await reviewer.end(huge);
  let { report: text, nextOffset: offset } = (await collect(lead, 1)).t2;
  while (offset !== undefined) {
    const page = await lead.call('read_report', { task: 't2', offset, max_chars: 40_000 });
    expect(page.text.isWellFormed()).toBe(true);
    [text, offset] = [text + page.text, page.nextOffset];
  }
  await lead.end(huge);
  const { plan, report, tasks, changes } = (await run.done()).receipt.run;
  expect(
    [text, plan.objective, report, tasks[1].prompt, tasks[1].report].map((copy) => copy === huge),
  ).not.toContain(false);
  expect(changes.count).toBe(0);
});

test('no escape from a package, a person, an agent or a file name reaches the terminal', async () => {
  const team = await createTeam({ roles });
  const outputs = [await team.run(['plugins', 'install', team.source, '--yes'])];
  const started = team.run(['workflows', 'start', 'team/go', '--', ODD]);
  const lead = await team.stage.agent('lead');
  expect((await lead.turn()).endsWith(ODD)).toBe(true);
  await lead.sh(`echo x > "$(printf 'a\\033[2Jb')"`);
  await lead.update({
    sessionUpdate: 'tool_call',
    toolCallId: '1',
    title: ODD,
    status: 'completed',
    rawOutput: ODD,
  });
  await lead.delegate('reviewer', ODD);
  const reviewer = await team.stage.agent('reviewer');
  await reviewer.turn();
  await reviewer.fail(400, ODD);
  await collect(lead, 1);
  await lead.delegate('reviewer', ODD);
  await (await team.stage.agent('reviewer')).report(ODD);
  await collect(lead, 1);
  await lead.end(ODD);
  outputs.push(await started);

  const commands = [
    'runs list',
    'runs show last',
    'runs events last',
    'runs transcript last',
    'roles list',
    'roles show lead',
    'workflows plan team/go',
    'runs show last --json',
  ];
  for (const command of commands) outputs.push(await team.run(command.split(' ')));
  for (const { exitCode, stdout, stderr, command } of outputs) {
    expect(exitCode, command).toBe(0);
    expect(stdout + stderr, command).not.toMatch(CONTROLS);
  }
  expect(outputs[1].stdout).toContain('$(touch planted)');
});
