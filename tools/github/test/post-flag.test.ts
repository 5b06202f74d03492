import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { FARERO } from '../../../packages/cli/test/support/farero.ts';
import { hasSandbox } from '../../testing/sandbox.ts';
import { TOKENS } from '../mock/mock-github.ts';
import { finding, setUpReview } from './support/reviewing.ts';

const IN_ACTIONS = { GITHUB_ACTIONS: 'true', GITHUB_REF: 'refs/pull/1/merge' };

test('what would keep a review from being posted is refused before any run starts', async () => {
  const { machine, pull, start } = await setUpReview();
  const refusal = async (env: object, ...flags: string[]) =>
    (await machine.json(start([], '--post', ...flags), { env: { ...env } })).receipt.error.code;
  expect(await refusal({})).toBe('pull-request-needed');
  expect(await refusal(IN_ACTIONS, '--detach')).toBe('conflicting-flags');
  expect(await refusal({ ...IN_ACTIONS, GH_TOKEN: undefined })).toBe('no-github-token');
  expect(await refusal({ ...IN_ACTIONS, GH_TOKEN: 'ghp_expired' })).toBe('github-login');
  pull.state = 'merged';
  expect(await refusal(IN_ACTIONS)).toBe('pull-request-closed');
  expect((await machine.ok(['runs', 'list'])).runs).toEqual([]);
});

test('with --pr, the review goes to that pull request and no other, whatever the checkout holds', async () => {
  const { github, machine, pull, start, places } = await setUpReview();
  github.openPullRequest({ head: 'topic' });
  await machine.git('checkout', 'main');
  const args = start([finding(4, { endLine: 5, suggestion: 'fixed' })], '--pr', '1', '--post');
  const { posted } = await machine.ok(args.toSpliced(args.indexOf('--base'), 2));

  expect(places()).toEqual(['a.txt RIGHT 4-5']);
  expect(pull.reviews[0].comments[0].body).toContain('```suggestion');
  expect((await machine.ok(['runs', 'post', 'last'])).posted.review).toBe(posted.review);
  expect((await machine.json(['runs', 'post', 'last', '--pr', '2'])).receipt.error.code).toBe(
    'other-pull-request',
  );
  expect(pull.reviews).toHaveLength(1);
});

test('a run that fails for its findings is posted, and one whose post fails keeps its report', async () => {
  const { machine, pull, start } = await setUpReview();
  const args = start([finding(5)], '--post', '--fail-on', 'low');
  const forbidden = await machine.run(args, { env: { ...IN_ACTIONS, GH_TOKEN: TOKENS.reader } });
  expect(forbidden).toMatchObject({
    exitCode: 4,
    stdout: 'The report.\n',
    stderr: expect.stringMatching(/farero runs post \w{12}\n$/),
  });

  const posted = await machine.run(args, { env: IN_ACTIONS });
  expect(posted).toMatchObject({
    exitCode: 1,
    stdout: 'The report.\n',
    stderr: expect.stringContaining(`Posted ${pull.url}#`),
  });
});

test('a run that stops short posts nothing, and says how to post it later', async () => {
  const { machine, pull, start } = await setUpReview();
  const steps = [{ call: 'ask_user', arguments: { question: 'Go on?' } }, { wait: 'prompt' }];
  const { receipt } = await machine.json(start(steps, '--post'), { env: IN_ACTIONS });
  expect(receipt.error.hint).toContain(`farero runs post ${receipt.run.id}`);
  expect(pull.reviews).toEqual([]);
});

test('the library posts, and a failure carries the run', async () => {
  const { machine, pull, start } = await setUpReview();
  const [, , workflow, , from, , simulate] = start([finding(5)]);
  const program = `
    const farero = (await import(${JSON.stringify(path.join(path.dirname(FARERO), 'index.js'))})).openFarero();
    const options = ${JSON.stringify({ from, simulate, sandbox: 'off', readOnly: true, post: true })};
    const error = await farero.workflows.start('${workflow}', options).catch((error) => error);
    process.env.GH_TOKEN = '${TOKENS.reviewer}';
    const first = await farero.runs.post(error.details.run.id, { pr: 1 });
    const { posted } = await farero.workflows.start('${workflow}', options);
    console.log(JSON.stringify([error.code, first.findings.inline, posted.findings.repeated]));
    farero.close();`;
  const env = { ...IN_ACTIONS, GH_TOKEN: TOKENS.reader };
  const { stdout, stderr } = await machine.launch(process.execPath, ['--input-type=module', '-e', program], {
    env,
  });
  expect(stdout, stderr).toBe('["github-forbidden",["f1"],["f1"]]\n');
  expect(pull.reviews).toHaveLength(2);
});

test("in Actions, no line of an agent's text is a workflow command", async () => {
  const { machine, start } = await setUpReview({ head: { '##[error]name': 'a\n' } });
  const text = '::error::one\n  ::add-mask::two\nthree ##[error]four';
  const steps = [finding(1, { file: '##[error]name', title: '::error::title', detail: text }), { say: text }];
  const started = await machine.run(start(steps, '--post'), { env: IN_ACTIONS });
  expect(started.stdout).toContain('\\u003a:error::one');
  const printed = [started];
  for (const words of [
    'show',
    'findings',
    'transcript',
    'events',
    'export --format markdown',
    'findings --format sarif',
    'show --json',
  ])
    printed.push(await machine.run(['runs', ...words.split(' '), 'last'], { env: IN_ACTIONS }));
  for (const { exitCode, stdout, stderr } of printed) {
    expect(exitCode, stderr).toBe(0);
    expect(`${stdout}\n${stderr}`).not.toMatch(/^\s*::|##\[/m);
  }
  expect(JSON.parse(printed.at(-1).stdout).run.findings[0].detail).toBe(text);
  expect((await machine.run(['runs', 'show', 'last'])).stdout).toContain('::error::one');
});

/** Prints the variables of each process from this one up, as far as it can see them, and counts the token in them. */
const LOOK = `env > "$TMPDIR/seen"; pid=$$
for step in $(seq "$0"); do
  tr '\\0' '\\n' < /proc/$pid/environ >> "$TMPDIR/seen"; tr '\\0' '\\n' < /proc/$pid/cmdline >> "$TMPDIR/seen"
  grep -qs '^FARERO_HOME=.*' /proc/$pid/environ && grep -qs farero.js /proc/$pid/cmdline && break
  pid=$(sed -n 's/^PPid:\\t//p' /proc/$pid/status); [ "$pid" -gt 0 ] || break
done
echo "found $(grep -c 'gh[p]_dummy' "$TMPDIR/seen") beside $(grep -c ^PATH= "$TMPDIR/seen")"; grep 'gh[p]_dummy' "$TMPDIR/seen"; true`;

test.for([
  { level: 'os', sandbox: 'required', depth: 20, found: /found 0 beside [2-9]/ },
  { level: 'copy', sandbox: 'off', depth: 2, found: /found 0 beside [2-9]/ },
  // With no sandbox an agent can read farero's own process. What it then repeats is masked.
  { level: 'copy', sandbox: 'off', depth: 20, found: /GH_TOKEN=\[GH_TOKEN\]/ },
])(
  'at level $level, an agent that looks $depth processes up keeps no token',
  async ({ level, sandbox, depth, found }, { skip }) => {
    if (process.platform !== 'linux' || (level === 'os' && !hasSandbox)) skip();
    const { machine, pull, start } = await setUpReview();
    const args = start([{ run: ['sh', '-c', LOOK, String(depth)] }], '--post', '--sandbox', sandbox);
    const { stderr } = await machine.run(args, { env: IN_ACTIONS });
    expect(stderr.includes('can find it')).toBe(level === 'copy');
    expect((await machine.run(['runs', 'transcript', 'last', '--json'])).stdout).toMatch(found);
    expect(pull.reviews).toHaveLength(1);
    // The agent's own files are not farero's to mask.
    const names = readdirSync(machine.home, { recursive: true }) as string[];
    const records = names.filter((name) => /\.(db|db-wal|log)$/.test(name));
    expect(records.map((name) => path.extname(name))).toEqual(expect.arrayContaining(['.db', '.log']));
    for (const name of records)
      expect(readFileSync(path.join(machine.home, name), 'latin1'), name).not.toContain(TOKENS.reviewer);
  },
);

test("gh's token is used, and is masked in what is posted", async () => {
  const { machine, pull, review, post } = await setUpReview();
  const gh = machine.write('../bin/gh', `#!/bin/sh\necho ${TOKENS.author}\n`);
  chmodSync(gh, 0o755);
  await review([finding(5, { detail: `It holds ${TOKENS.author}.` })]);
  await post({ GH_TOKEN: undefined, PATH: `${path.dirname(gh)}:${machine.env.PATH}` });
  expect(pull.reviews).toMatchObject([
    { account: 'author', comments: [{ body: expect.stringContaining('It holds \\[token\\].') }] },
  ]);
});
