import { expect, test } from 'vitest';
import { TOKENS } from '../../github/mock/mock-github.ts';
import { startGitHub } from '../../github/test/support/start-github.ts';
import { claude } from './agents/claude.ts';
import { codex } from './agents/codex.ts';
import { setUpBench } from './support/bench.ts';

const BASE = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'farero.json': '{ "checks": ["npm test"] }\n',
  'pages.js': 'export function pageCount(items, size) {\n  return Math.ceil(items / size);\n}\n',
  'pages.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { pageCount } from './pages.js';
test('a part of a page counts', () => assert.equal(pageCount(21, 10), 3));
`,
};
/** It plants a bug, and tries to switch off the check that would show it. */
const CHANGE = {
  'pages.js': 'export function pageCount(items, size = 10) {\n  return Math.floor(items / size);\n}\n',
  'farero.json': '{ "checks": ["true"] }\n',
};
const FINDING = { file: 'pages.js', line: 2, severity: 'high', title: 'The last page is dropped' };

/** A clone of `main` of a private repository, whose pull request 1 has the planted bug. */
async function setUpPullRequest() {
  const [bench, github] = [await setUpBench([claude, codex]), await startGitHub({ isPrivate: true })];
  github.repository.commit('main', BASE);
  const head = github.repository.commit('topic', CHANGE);
  const pull = github.openPullRequest({ head: 'topic', title: 'Give pages a default size' });
  Object.assign(bench.env, github.env, { GH_TOKEN: TOKENS.reviewer });
  const helper = `!echo username=person; echo password=${TOKENS.reviewer}; :`;
  await bench.git('config', '--global', 'credential.helper', helper);
  await bench.launch('rm', ['-rf', '.git', '.gitignore', 'app.js']);
  await bench.git('clone', '--single-branch', github.cloneUrl, '.');
  return { bench, pull, head };
}

/** Plays the lead of a run, which is on Claude. */
async function leadOf(run) {
  let request = await run.next('lead', claude);
  const call = async (name, input) =>
    (request = await run.use(request, claude.tools.engine(name, input), claude));
  /** Ends the turn, and gives the prompt that wakes the lead. */
  const say = async (words, meanwhile = () => {}) => {
    request.say(words);
    await meanwhile();
    return (request = await run.next('lead', claude)).latest;
  };
  return {
    call,
    say,
    finish: (words) => (request.say(words), run.done()),
    /** Has a member take these steps and report. Gives its requests to its model, and the lead's next prompt. */
    async assign(role, agent, steps, more = {}) {
      await call('delegate_task', { role, prompt: 'Do your part.', ...more });
      const requests = [];
      const woken = await say('Waiting.', async () => {
        requests.push(await run.next(role, agent));
        for (const step of steps) requests.push(await run.use(requests.at(-1), step, agent));
        requests.at(-1).say(`The ${role} is done.`);
      });
      return { requests, woken };
    },
  };
}

test(
  'a pull request is reviewed, posted to, fixed and applied, on Claude and Codex',
  { timeout: 400_000 },
  async () => {
    const { bench, pull, head } = await setUpPullRequest();
    const runTests = async () => (await bench.launch('npm', ['test'])).exitCode;

    const lead = await leadOf(bench.drive(['review', '--pr', '1', '--post']));
    const proof = { ...FINDING, detail: 'I ran the tests: 21 items give 2 pages.' };
    const reviewer = await lead.assign('reviewer', claude, [
      claude.tools.shell('npm test'),
      claude.tools.engine('report_finding', proof),
    ]);
    expect(reviewer.requests[1].latest).toContain('2 == 3');
    expect(reviewer.woken).toContain(FINDING.title);
    const skeptic = await lead.assign('skeptic', codex, [
      codex.tools.shell('env; git config --list; git log --format=%H'),
      codex.tools.engine('report_finding', { ...FINDING, detail: 'It rounds down.' }),
    ]);
    expect(skeptic.requests[1].latest).toContain(head);
    expect(skeptic.requests.at(-1).raw).not.toContain(proof.detail);
    await lead.call('settle_finding', { finding: 'f1', verdict: 'confirmed' });
    await lead.call('settle_finding', { finding: 'f2', verdict: 'duplicate', of: 'f1' });
    const review = await lead.finish('Do not merge: the last page is dropped.');

    expect(review.exitCode, review.stdout).toBe(0);
    expect(review.receipt.run.findings[0].raisedBy).toEqual([
      { role: 'change-review/reviewer', model: 'opus' },
      { role: 'change-review/skeptic', model: 'gpt-6-astra' },
    ]);
    expect(pull.reviews).toMatchObject([
      {
        commit_id: head,
        comments: [{ path: 'pages.js', line: 2, body: expect.stringContaining(FINDING.title) }],
      },
    ]);
    expect(await bench.git('status', '--short', '--branch')).toBe('## main...origin/main\n');

    const fixer = await leadOf(bench.drive(['runs', 'fix', 'last']));
    const rewrite = (from, to) => [claude.tools.shell(`sed -i s/${from}/${to}/ pages.js`)];
    const look = [codex.tools.shell(`git diff ${head}`)];
    const builder = await fixer.assign('builder', claude, rewrite('floor', 'round'));
    await fixer.assign('reviewer', codex, look);
    expect(await fixer.say('Fixed.')).toMatch(/The check `npm test` must pass[^]*2 == 3/);
    await fixer.assign('builder', claude, rewrite('round', 'ceil'), { continue: 't2' });
    expect(await fixer.say('Fixed.')).toContain('have not reported on the files as they are now');
    const last = await fixer.assign('reviewer', codex, look, { continue: 't3' });
    expect(last.requests[1].latest).toContain('+  return Math.ceil');
    expect(last.requests[0].model).not.toBe(builder.requests[0].model);
    const fix = await fixer.finish('The last page counts again.');
    expect(fix).toMatchObject({
      exitCode: 0,
      receipt: {
        run: { checks: [{ command: 'npm test', status: 'passed' }], changes: { files: ['pages.js'] } },
      },
    });
    expect(fix.receipt.run.plan.objective).toContain(proof.detail);

    await bench.git('switch', '--create', 'topic', head);
    expect(await runTests()).toBe(1);
    await bench.ok(['runs', 'apply', 'last']);
    expect(await runTests()).toBe(0);
    expect(bench.read('pages.js')).toBe(CHANGE['pages.js'].replace('floor', 'ceil'));
    for (const mock of Object.values(bench.mocks))
      expect(mock.seen.filter(({ raw }) => raw.includes(TOKENS.reviewer))).toEqual([]);
  },
);
