import { expect, test } from 'vitest';
import { createTeam, PANEL } from '../scenarios/support/team.ts';

const solo = () => createTeam({ roles: { lead: PANEL.lead }, repository: false });

/** Each level tries the next twice, so a value that fits none has 2 to the 40th errors. */
const DOUBLING = Object.fromEntries(
  Array.from({ length: 41 }, (_, level) => {
    const next = { $ref: `#/$defs/d${level + 1}` };
    return [`d${level}`, level === 40 ? { type: 'string' } : { anyOf: [next, next] }];
  }),
);

test('a result that is too costly to check is refused, and the run goes on', async () => {
  const team = await solo();
  const properties = {
    title: { type: 'string', pattern: '^(\\w+\\s?)*$' },
    guarded: { type: 'string', pattern: '^(?!x)(\\w+\\s?)*$' },
    doubling: { $ref: '#/$defs/d0' },
    child: { $ref: '#' },
  };
  const run = team.start([
    '--result-schema',
    team.write('r.json', { type: 'object', properties, $defs: DOUBLING }),
  ]);
  const lead = await run.working('lead');
  const submit = (result) => lead.call('submit_result', { outcome: 'success', result });
  const sentence = 'The login handler does not check the session token before use.';

  let isAnswered = false;
  const slow = submit({ guarded: sentence }).finally(() => (isAnswered = true));
  const greedy = submit({ doubling: 1 });
  expect(await lead.call('plugin_guide')).toHaveProperty('plugins');
  expect(isAnswered).toBe(false);
  expect((await slow).error).toContain('stopped at its limit of 10 seconds');
  expect((await greedy).error).toContain('stopped at its limit');
  expect((await submit({ child: { title: sentence } })).error).toContain(
    'result/child/title must match pattern',
  );
  await expect(submit(Array(200_001).fill(0))).rejects.toThrow('limit of 200,000 values');
  await expect(submit(JSON.parse('['.repeat(300) + ']'.repeat(300)))).rejects.toThrow('256 levels');

  const result = { guarded: 'Two words', child: { note: '\\"[,'.repeat(300_000) } };
  expect(await submit(`\uFEFF${JSON.stringify(result)}`)).toEqual({ outcome: 'success' });
  await lead.end('Done.');
  const { exitCode, receipt } = await run.done();
  expect([exitCode, receipt.run.result]).toEqual([0, result]);
});

test('a schema that refers to itself for ever is a usage error that names its file', async () => {
  const team = await solo();
  const file = team.write('r.json', { $ref: '#' });
  const { exitCode, receipt } = await team.start(['--result-schema', file]).done();
  expect([exitCode, receipt.error.code]).toEqual([2, 'bad-result-schema']);
  expect(receipt.error.message).toContain(`${file} cannot be used as a result schema. The reference "#"`);
});

test('a large script is checked with little of the memory of the engine', async () => {
  const team = await solo();
  const plan = (step) => {
    const file = team.write('s.json', `{"roles": {"lead": [\n${`${step},`.repeat(300_000)}]}}`);
    const env = { NODE_OPTIONS: '--max-old-space-size=64' };
    return team.json(['workflows', 'plan', 'team/go', '--from', team.source, '--simulate', file], { env });
  };
  expect((await plan('{"say":"a"}')).exitCode).toBe(0);
  const { receipt } = await plan('{"say":"a","wait":"prompt"}');
  expect([receipt.error.code, receipt.diagnostics.length, receipt.diagnostics[0].line]).toEqual([
    'invalid-script',
    100,
    2,
  ]);
});

test('a script with thousands of unknown roles gets a few warnings', async () => {
  const team = await solo();
  const roles = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [`r${index}`, []]));
  const file = team.write('s.json', { roles });
  const { stderr } = await team.run([
    'workflows',
    'plan',
    'team/go',
    '--from',
    team.source,
    '--simulate',
    file,
  ]);
  const warnings = stderr.match(/has steps for .*/g);
  expect([warnings.length, warnings.at(-1)]).toEqual([
    21,
    'has steps for more names that are no roles of this run.',
  ]);
});
