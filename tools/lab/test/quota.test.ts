import { expect, test } from 'vitest';
import { isShort } from '../../testing/thorough.ts';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { gemini } from './agents/gemini.ts';
import { opencode } from './agents/opencode.ts';
import { RESPONSES, subscribe } from './agents/responses.ts';
import { setUpBench } from './support/bench.ts';

const RESET_MS = 25_000;
const REPORT = 'A defect: $(touch pwned)';

/** Writes down how many arguments it got, whether a variable holds the report, and its input. Then it fails. */
const NOTIFY = 'printf "%s%s %s\\n" "$#" "$(env | grep -c pwned)" "$(cat)" >> "$0"; exit 3';

test.each(isShort ? [claude] : [claude, codex, gemini, opencode])(
  "a member on $name meets its vendor's usage limit, and the run waits through a kill and ends with every report",
  { timeout: 400_000 },
  async (agent) => {
    const bench = await setUpBench([agent], { add: false });
    if (agent === claude) subscribe(bench);
    await bench.ok(['providers', 'add', agent.name]);
    const [file, settings] = [bench.write('../notices', ''), `${bench.home}/settings.json`];
    bench.write(settings, { ...JSON.parse(bench.read(settings)), notify: ['sh', '-c', NOTIFY, file] });
    const notices = () => bench.read(file).split('\n').slice(0, -1);
    const [lead, member] = agent.models.map(({ choice }) => ({ instructions: 'Work.', models: [choice] }));
    const first = bench.start({ lead, member: { ...member, readOnly: true } }, ['--max-wait', '10m']);

    const delegation = agent.tools.engine('delegate_task', { role: 'member', prompt: 'Review.' });
    (await first.use(await first.next('lead'), delegation)).say('Waiting.');
    const request = await first.next('member');
    const resetAt = Date.now() + RESET_MS;
    request.respond(RESPONSES[agent.name].usageLimit(resetAt));
    await expect.poll(notices, { timeout: 120_000 }).toHaveLength(1);
    await expect.poll(bench.processes, { timeout: 10_000 }).toEqual([expect.stringContaining('farero.js')]);

    first.kill('SIGKILL');
    await first.ended;
    const second = bench.drive(['runs', 'resume', 'last']);
    const retried = await second.next('member');
    expect(Date.now()).toBeGreaterThanOrEqual(resetAt);
    retried.say(REPORT);
    const woken = await second.next('lead');
    expect(woken.latest).toContain(REPORT);
    woken.say('One finding.');

    const { exitCode, receipt, stderr } = await second.done();
    expect([exitCode, ...receipt.run.tasks.map(({ report }) => report)]).toEqual([0, 'One finding.', REPORT]);
    expect(stderr).toContain('exited with 3');
    expect(notices().map((line) => [line.slice(0, 2), JSON.parse(line.slice(3))])).toMatchObject([
      ['00', { event: 'waiting', run: { status: 'waiting', reason: { code: 'quota' } } }],
      ['00', { event: 'ended', run: receipt.run }],
    ]);
  },
);
