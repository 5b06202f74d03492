import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { emptyFolder } from '../../../../tools/testing/empty-folder.ts';
import { failureOfError } from '../../src/acp/failure-of-error.ts';
import { simulateProvider } from '../../src/index.ts';
import { startAgent } from './support/agent.ts';
import { serveTeam, serveTools } from './support/engine.ts';

function simulate(roles, { role = 'p/lead', standIn = 'opus', alone, ...options } = {}) {
  const script = roles && path.join(emptyFolder(), 'script.json');
  if (script) writeFileSync(script, JSON.stringify({ roles }));
  const { env } = simulateProvider({ script, model: standIn, alone });
  return startAgent('simulate', { ...options, env: { ...env, FARERO_ROLE: role } });
}

describe('with no script', () => {
  test('a role that may not delegate gives a labelled report', async () => {
    const agent = await simulate(undefined, { engine: await serveTools({}) });
    const { report } = await agent.prompt();
    expect(report).toBe('Simulated report from p/lead, standing in for opus. No model was called.');
  });

  test('a role that is known to be alone asks the engine nothing', async () => {
    const engine = await serveTeam({ 'p/a': { work: () => 'Done.' } });
    const { report } = await (await simulate(undefined, { engine, alone: true })).prompt();
    expect([report, engine.calls]).toEqual([expect.stringMatching(/No model was called\.$/), []]);
  });

  test('each role and each maker is called once, however many turns follow', async () => {
    const long = 'word '.repeat(1000).trim();
    const engine = await serveTeam({
      'p/a': { work: () => long },
      'p/panel': { makers: ['acme', 'zenith'], work: ({ maker }) => `From ${maker}.` },
      'p/b': { work: () => Promise.reject(new Error('No model left.')) },
    });
    const agent = await simulate({ other: [] }, { engine });

    const { report } = await agent.prompt();
    expect(report).toContain(`p/a reported:\n\n> ${long}\n`);
    expect(report).toContain('p/panel (zenith) reported:\n\n> From zenith.');
    expect(report).toContain('p/b failed: No model left.');
    expect((await agent.prompt()).report).toBe(report);
    const delegations = engine.calls.filter(([name]) => name === 'delegate_task');
    expect(delegations.map(([, { role, maker }]) => maker ?? role)).toEqual(['p/a', 'acme', 'zenith', 'p/b']);
    expect(agent.stderr()).toBe('');
  });
});

describe('with a script', () => {
  test('a selector wins over a bare name', async () => {
    const roles = { lead: [{ say: 'bare' }], 'p/lead': [{ say: 'full' }] };
    expect((await (await simulate(roles)).prompt()).report).toBe('full');
    expect((await (await simulate(roles, { role: 'q/lead' })).prompt()).report).toBe('bare');
  });

  test('a role delegates, reads a refusal, waits and reports', async () => {
    const engine = await serveTeam({
      a: { work: ({ prompt }) => `Got ${prompt}` },
      b: { refusal: 'Not b.' },
    });
    const lead = [
      { call: 'delegate_task', arguments: { role: 'a', prompt: '{{prompt}}' } },
      { say: 'Started {{result.task}}.' },
      { call: 'delegate_task', arguments: { role: 'b', prompt: 'Go.' } },
      { say: '{{result.error}}' },
      { wait: 'reports' },
      { say: '{{result}}' },
    ];
    const { messages } = await (await simulate({ lead }, { engine })).prompt('"{{result}}" $& é');
    expect(messages).toEqual(['Started t2.', 'Not b.', 'a reported:\n\n> Got "{{result}}" $& é']);
  });

  test('a field that the result lacks fails the turn', async () => {
    const agent = await simulate({ lead: [{ say: '{{result.task}}' }] });
    await expect(agent.prompt()).rejects.toThrow('{{result.task}}');
  });

  test('a turn ends at a wait for a prompt, and a finished script repeats its last say', async () => {
    const agent = await simulate({
      lead: [{ say: 'Asked.' }, { wait: 'prompt' }, { say: 'Heard {{prompt}}' }],
    });
    expect((await agent.prompt('one')).messages).toEqual(['Asked.']);
    expect((await agent.prompt('two')).messages).toEqual(['Heard two']);
    expect((await agent.prompt('three')).messages).toEqual(['Heard three']);
  });

  test('after a kill, finished turns stay done and the cut turn starts again', async () => {
    const [stateDir, seen] = [emptyFolder(), []];
    const engine = await serveTools({
      note: async ({ turn }) => {
        if (seen.push(turn) === 2) await first.kill();
        return {};
      },
    });
    const note = (turn) => ({ call: 'note', arguments: { turn } });
    const roles = { lead: [note(1), { say: 'One.' }, { wait: 'prompt' }, note(2), { say: 'Two.' }] };
    const first = await simulate(roles, { engine, stateDir });
    await first.prompt('Begin.');
    await expect(first.prompt()).rejects.toThrow();

    const second = await simulate(roles, { engine, stateDir, resume: first.sessionId });
    expect(second.updates.map(({ content }) => content.text)).toEqual(['Begin.', 'One.']);
    expect((await second.prompt()).messages).toEqual(['Two.']);
    expect(seen).toEqual([1, 2, 2]);
  });

  test('a command runs in the workspace with no shell, and the script outlives its failure', async () => {
    const cwd = emptyFolder();
    const lead = [
      { run: ['touch', '$HOME {{prompt}}'] },
      { run: ['sh', '-c', 'cat; echo out; exit 3'] },
      { say: '{{result.exitCode}} {{result.stdout}}' },
      { run: ['no-such-program'] },
      { say: '{{result.error}}' },
    ];
    const { messages } = await (await simulate({ lead }, { cwd })).prompt();
    expect(messages).toEqual(['3 out\n', expect.stringContaining('ENOENT')]);
    expect(readdirSync(cwd)).toEqual(['$HOME {{prompt}}']);
  });

  test('a command that prints too much is stopped, even if it ignores the closed pipe', async () => {
    const flood =
      'process.stdout.on("error", () => {}).write(Buffer.alloc(17 << 20)); setInterval(() => {}, 1000)';
    const lead = [{ run: [process.execPath, '-e', flood] }, { say: '{{result.error}}' }];
    const { report } = await (await simulate({ lead })).prompt();
    expect(report).toMatch(/stdout.*(maxBuffer|larger)/);
  });

  test('a command that asks runs only when permitted', async () => {
    const cwd = emptyFolder();
    const lead = ['yes', 'no'].map((file) => ({ run: ['touch', file], ask: true }));
    await (await simulate({ lead }, { cwd, permit: ({ title }) => title === 'touch yes' })).prompt();
    expect(readdirSync(cwd)).toEqual(['yes']);
  });

  test('the engine reads each kind of failure', async () => {
    const kinds = [
      'auth',
      'rate-limit',
      'outage',
      'unknown-model',
      'rejected',
      'spend-limit',
      'refusal',
      'context-full',
      'cut-off',
    ];
    const script = path.join(emptyFolder(), 'script.json');
    const agent = await startAgent('simulate', simulateProvider({ script, model: 'opus' }));
    for (const kind of kinds) {
      const steps = [{ fail: kind, message: 'Not now.', retryAfterMs: 1500 }];
      writeFileSync(script, JSON.stringify({ roles: { agent: steps } }));
      const failure = await agent.prompt().catch(failureOfError);
      expect(failure).toMatchObject({
        kind,
        message: expect.stringContaining('Not now.'),
        retryAfterMs: 1500,
      });
    }
  });

  test('a crash on one model spares the others', async () => {
    const roles = { lead: [{ fail: 'crashed', model: 'opus' }, { say: 'Fine.' }] };
    const doomed = await simulate(roles);
    await expect(doomed.prompt()).rejects.toThrow();
    expect(await doomed.exited).toEqual([1, null]);
    expect((await (await simulate(roles, { standIn: 'sonnet' })).prompt()).report).toBe('Fine.');
  });

  test('a failure with "if" happens only while that text is not empty', async () => {
    const once = ['sh', '-c', '[ -e "$0" ] || { touch "$0"; echo yes; }', path.join(emptyFolder(), 'spent')];
    const agent = await simulate({
      lead: [{ run: once }, { fail: 'rate-limit', if: '{{result.stdout}}' }, { say: 'Fine.' }],
    });
    expect(await agent.prompt().catch(failureOfError)).toMatchObject({ kind: 'rate-limit' });
    expect((await agent.prompt()).report).toBe('Fine.');
  });

  test('tokens add up by turn, and cost by session', async () => {
    const spend = { usage: { inputTokens: 10, outputTokens: 2, cost: 0.25 } };
    const agent = await simulate({ lead: [spend, spend, { wait: 'prompt' }, spend] });
    expect((await agent.prompt()).usage).toEqual({ inputTokens: 20, outputTokens: 4, totalTokens: 24 });
    expect((await agent.prompt()).usage).toEqual({ inputTokens: 10, outputTokens: 2, totalTokens: 12 });
    expect((await agent.prompt()).usage).toBeUndefined();
    expect(agent.updates.map(({ cost }) => cost.amount)).toEqual([0.25, 0.5, 0.75]);
  });

  test('the cost of a loaded session goes on from where it was', async () => {
    const spend = { usage: { inputTokens: 1, outputTokens: 1, cost: 0.25 } };
    const [roles, stateDir] = [{ lead: [spend, { wait: 'prompt' }, spend] }, emptyFolder()];
    const first = await simulate(roles, { stateDir });
    await first.prompt();
    await first.kill();
    const second = await simulate(roles, { stateDir, resume: first.sessionId });
    await second.prompt();
    expect(second.updates.at(-1).cost.amount).toBe(0.5);
  });
});
