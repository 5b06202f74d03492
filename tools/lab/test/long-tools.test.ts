import { expect, test } from 'vitest';
import { NOTES, shipServers } from '../../../packages/cli/test/scenarios/support/servers.ts';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { gemini } from './agents/gemini.ts';
import { opencode } from './agents/opencode.ts';
import { setUpBench } from './support/bench.ts';

const isAskedFor = process.env.FARERO_TEST_SHORT === '0';
/** Past each limit that an agent has by default: a minute for headers, and five for progress or the whole call. */
const CALL_SECONDS = 320;

// One test, so that the four agents share the wait.
test.runIf(isAskedFor)(
  "each agent takes the largest result whole, and waits over five minutes for a package's tool",
  { timeout: (CALL_SECONDS + 180) * 1000 },
  async () => {
    const outcomes = [claude, codex, gemini, opencode].map(async (agent) => {
      const bench = await setUpBench([agent]);
      await shipServers(bench, { notes: NOTES });
      bench.write('../team/skills/long/SKILL.md', '---\nname: long\ndescription: Long.\n---\n');
      bench.write('../team/skills/long/text.md', 'ж"x\n'.repeat(20_000));
      const run = bench.start({ lead: { models: [agent.models[0].choice] } }, ['--sandbox', 'off']);
      const { engine } = agent.tools;

      const page = { plugin: 'team', skill: 'long', file: 'text.md', max_chars: 40_000 };
      const read = await run.use(await run.next('lead'), engine('plugin_guide', page));
      const sent = Math.ceil(Number(/nextOffset\D+(\d+)/.exec(read.latest)?.[1]) / 4);
      const waited = await run.use(
        read,
        engine('notes__sh', { script: `sleep ${CALL_SECONDS}; echo $((6 * 7))-late` }),
      );
      waited.say('Done.');
      await run.done();
      const isWhole = sent > 5000 && read.latest.split('ж').length - 1 === sent;
      return { agent: agent.name, isWhole, answer: waited.latest };
    });
    for (const outcome of await Promise.all(outcomes))
      expect
        .soft(outcome, outcome.agent)
        .toMatchObject({ isWhole: true, answer: expect.stringContaining('42-late') });
  },
);
