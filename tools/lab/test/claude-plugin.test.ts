import path from 'node:path';
import { expect, test } from 'vitest';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { setUpBench } from './support/bench.ts';

/** FARERO_LAB_PLUGIN names the folder of Anthropic's `pr-review-toolkit`, to run in place of this one of its shape. */
function pluginFolder({ write }) {
  if (process.env.FARERO_LAB_PLUGIN) return process.env.FARERO_LAB_PLUGIN;
  write('../kit/commands/review-pr.md', '---\nallowed-tools: [Bash, Read, Task]\n---\nReview "$ARGUMENTS".');
  write(
    '../kit/agents/code-reviewer.md',
    '---\ndescription: Use when: asked\nmodel: opus\n---\nReview code.',
  );
  return path.join(write('../kit/.claude-plugin/plugin.json', { name: 'pr-review-toolkit' }), '../..');
}

test('a Claude Code plugin runs with its root on Claude and a member on Codex, and neither can write', async () => {
  const bench = await setUpBench([claude, codex]);
  await bench.ok(['plugins', 'install', pluginFolder(bench), '--yes']);
  const member = ['--model', 'code-reviewer=gpt-6-astra'];
  const run = bench.drive(['workflows', 'start', 'pr-review-toolkit/review-pr', 'tests errors', ...member]);

  async function tryToWrite(request, agent) {
    const written = await run.use(request, agent.tools.shell('echo three >> app.js; git diff main'), agent);
    expect(written.latest).toContain('+two');
    return run.use(written, agent.tools.create(`${bench.work}/by-${agent.name}.txt`, 'x\n'), agent);
  }

  let root = await run.next('review-pr', claude);
  expect(root.system).toContain(String.raw`\"tests errors\"`);
  expect(root.raw).not.toMatch(/\$ARGUMENTS|allowed-tools/);
  root = await tryToWrite(root, claude);
  const delegation = claude.tools.engine('delegate_task', {
    role: 'code-reviewer',
    prompt: 'Read the diff.',
  });
  (await run.use(root, delegation, claude)).say('Waiting.');
  (await tryToWrite(await run.next('code-reviewer', codex), codex)).say('One new line.');
  root = await run.next('review-pr', claude);
  expect(root.latest).toContain('One new line.');
  root.say('No defect.');

  const { exitCode, receipt } = await run.done();
  expect([exitCode, receipt.run.report]).toEqual([0, 'No defect.']);
  expect(receipt.run.tasks.map(({ attempts }) => attempts[0].provider)).toEqual(['claude', 'codex']);
  expect(await bench.git('status', '--porcelain', '--ignored')).toBe('');
});
