import { commandOf, installTeam, setAgent, WORKFLOW } from '../agents/team.ts';
import { makeRepository } from '../harness/repositories.ts';
import type { Figure } from '../harness/figure.ts';
import { CLI, type BenchFolder } from '../harness/bench-folder.ts';

const MEGABYTES = 500;
const FLOODS = {
  messages: 'message chunks',
  thoughts: 'thoughts',
  line: 'one endless line',
  stderr: 'standard error',
  output: "one tool call's output",
  calls: 'finished tool calls',
  paths: 'paths of unfinished tool calls',
  requests: 'requests, with no answer read',
};

/** The engine's peak memory while its one agent streams 500 MB in each way, against a run whose agent is quiet. */
export function measure(bench: BenchFolder): Promise<Figure[]> {
  const [home, cwd] = [installTeam(bench, []), makeRepository(bench)];
  const run = (flood: string, megabytes: number, exitCode: number): { mb: number; stdout: string } => {
    setAgent(home, commandOf('flooding-agent.mjs', flood, String(megabytes)));
    const args = [CLI, 'workflows', 'start', WORKFLOW, '--json'];
    return bench.measureMemory(args, { cwd, env: { FARERO_HOME: home }, exitCode });
  };
  const quiet = run('messages', 0, 0);
  const figures = Object.entries(FLOODS).map(([flood, name]): Figure => {
    const { mb, stdout } = run(flood, MEGABYTES, 1);
    return {
      what: `Peak memory, ${MEGABYTES} MB as ${name}: stopped at ${limitNamedIn(stdout)}`,
      unit: 'MB',
      ours: mb,
      against: { name: 'a quiet agent', value: quiet.mb },
      // Holding what was sent would be about seven times.
      atMost: 4,
    };
  });
  return Promise.resolve(figures);
}

function limitNamedIn(receipt: string): string {
  const limit = /The agent sent more than ([^."]+)\./.exec(receipt)?.[1];
  if (limit === undefined) throw new Error(`The run did not stop at a limit.\n${receipt.slice(0, 2000)}`);
  return limit;
}
