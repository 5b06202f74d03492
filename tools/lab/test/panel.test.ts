import path from 'node:path';
import { expect, test } from 'vitest';
import { PANEL } from '../../../packages/cli/test/scenarios/support/team.ts';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { setUpBench } from './support/bench.ts';

const high = (model) => ({ model, effort: 'high' });
const ROLES = {
  lead: { ...PANEL.lead, models: [high('opus'), { model: 'gpt-6-astra' }] },
  reviewer: { ...PANEL.reviewer, models: [high('gpt-6-astra'), high('fable')] },
  skeptic: { ...PANEL.skeptic, models: [high('opus'), high('gpt-6.1-sol')] },
};

/** FARERO_LAB_PANEL names the folder of a `review-panel` package to run in place of these roles. */
function startPanel(bench) {
  const folder = process.env.FARERO_LAB_PANEL;
  if (folder === undefined) return bench.start(ROLES);
  return bench.drive(['workflows', 'start', 'review-panel/review-panel', '--from', path.resolve(folder)]);
}

const OPUS = [claude, 'claude-opus-5-5'];
const FABLE = [claude, 'claude-fable-5-1'];
const ASTRA = [codex, 'gpt-6-astra'];
const SOL = [codex, 'gpt-6.1-sol'];

test.each([
  ['Claude and Codex', [claude, codex], { lead: OPUS, reviewer: ASTRA, skeptic: OPUS }],
  ['Claude alone', [claude], { lead: OPUS, reviewer: FABLE, skeptic: OPUS }],
  ['Codex alone', [codex], { lead: ASTRA, reviewer: ASTRA, skeptic: SOL }],
])('a review panel runs on %s', async (_name, agents, cast) => {
  const bench = await setUpBench(agents);
  const run = startPanel(bench);
  const [leader] = cast.lead;
  let lead = await run.next('lead', leader);

  for (const role of ['reviewer', 'skeptic']) {
    const [agent, model] = cast[role];
    const delegation = leader.tools.engine('delegate_task', { role, prompt: 'Read the diff.' });
    (await run.use(lead, delegation, leader)).say('Waiting.');
    const member = await run.use(await run.next(role, agent), agent.tools.shell('git diff main'), agent);
    expect(member).toMatchObject({ model, effort: 'high', latest: expect.stringContaining('+two') });
    member.say(`The ${role} saw one new line.`);
    lead = await run.next('lead', leader);
    expect(lead).toMatchObject({ model: cast.lead[1], latest: expect.stringContaining(`The ${role} saw`) });
  }

  lead.say('One new line, and no defect.');
  const { exitCode, receipt } = await run.done();
  expect([exitCode, receipt.run.report]).toEqual([0, 'One new line, and no defect.']);
  expect(receipt.run.tasks.map(({ attempts }) => attempts[0].provider)).toEqual(
    Object.values(cast).map(([agent]) => agent.name),
  );
});
