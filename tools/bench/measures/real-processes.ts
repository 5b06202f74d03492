import assert from 'node:assert/strict';
import { commandOf, installTeam, setAgent, WORKFLOW } from '../agents/team.ts';
import { makeRepository } from '../harness/repositories.ts';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sampleInTurns } from '../harness/sample.ts';
import type { BenchFolder } from '../harness/bench-folder.ts';

const MEMBERS = ['first', 'second', 'third', 'fourth'];
const REPORT = 'Turn 2 is done.';

interface Receipt {
  run: { report: string; tasks: { status: string }[] };
}

/** A lead, four members at once and the lead again: a whole sandboxed `workflows start` against a bare ACP client. */
export async function measure(bench: BenchFolder): Promise<Figure[]> {
  const agent = commandOf('steady-agent.mjs', ...MEMBERS);
  const [node = '', ...client] = commandOf('bare-client.mjs', String(MEMBERS.length), ...agent);
  const [home, cwd] = [installTeam(bench, MEMBERS), makeRepository(bench)];
  setAgent(home, agent);
  const samples = await sampleInTurns(5, {
    ours() {
      const timed = bench.farero(home, ['workflows', 'start', WORKFLOW, '--json'], { cwd });
      const { report, tasks } = (JSON.parse(timed.stdout) as Receipt).run;
      assert.equal(report, REPORT);
      assert.equal(tasks.filter(({ status }) => status === 'completed').length, MEMBERS.length + 1);
      return timed;
    },
    bare() {
      const timed = bench.time(node, client, { cwd });
      assert.equal(timed.stdout.trim(), REPORT);
      return timed;
    },
  });
  return [
    {
      what: 'A lead and four members as processes, 2 s a turn',
      unit: 'ms',
      ours: medianOf(samples.ours, 'ms'),
      against: { name: 'a bare ACP client', value: medianOf(samples.bare, 'ms') },
      atMost: 1.1,
    },
  ];
}
