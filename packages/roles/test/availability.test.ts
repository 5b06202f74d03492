import { describe, expect, test } from 'vitest';
import { describeRole } from '../src/index.ts';
import {
  chainsOf,
  choices,
  claude,
  codex,
  contextOf,
  panel,
  problemsOf,
  provider,
  role,
  rolesOf,
  simulate,
} from './fixtures.ts';

const chainOf = (solo, providers) => chainsOf(contextOf({ solo }, providers))[0];

describe('a review panel', () => {
  test('runs on Claude alone', () => {
    expect(chainsOf(contextOf(panel, [claude]))).toEqual([
      'claude/opus:high',
      'claude/fable:high',
      'claude/opus:high',
    ]);
  });

  test('runs on Codex alone', () => {
    expect(chainsOf(contextOf(panel, [codex]))).toEqual([
      'codex/gpt-6-astra',
      'codex/gpt-6-astra:high',
      'codex/gpt-6.1-sol:high',
    ]);
  });

  test('keeps every fallback on both', () => {
    const [, reviewer, skeptic] = rolesOf(contextOf(panel, [claude, codex]));
    expect(reviewer.independentFrom).toEqual(['p/skeptic']);
    expect(skeptic).toStrictEqual({
      selector: 'p/skeptic',
      instructions: 'Do it.',
      readOnly: true,
      delegation: false,
      concurrent: false,
      models: [
        { provider: 'claude', model: 'opus', maker: 'anthropic', effort: 'high' },
        { provider: 'codex', model: 'gpt-6.1-sol', maker: 'openai', effort: 'high' },
      ],
      modelsFrom: 'package',
      skipped: [],
      independentFrom: ['p/reviewer'],
    });
  });

  test('says once what to type when there is no provider', () => {
    const [problem, ...others] = problemsOf(contextOf(panel, []));
    expect(others).toEqual([]);
    expect(problem.code).toBe('no-provider');
    expect(problem.hint).toMatch(/farero providers add claude.*--simulate/);
  });

  test('is refused with a role whose requirement is not met', () => {
    const context = contextOf({ ...panel, ui: role('opus', { browser: true }) }, [claude]);
    expect(problemsOf(context)).toMatchObject([{ code: 'requirement-unmet', roles: ['p/ui'] }]);
    expect(describeRole(context, 'p/ui')).toMatchObject({
      available: false,
      reason: 'p/ui is unavailable: it needs a browser.',
    });
  });
});

describe('a choice', () => {
  test('is skipped with the reason', () => {
    const [{ models, skipped }] = rolesOf(
      contextOf({ solo: role('m9 opus:max haiku:low sonnet:fast opus:fast') }, [claude]),
    );
    expect(models).toMatchObject([{ model: 'opus', fast: true }]);
    expect(skipped).toEqual([
      { model: 'm9', reason: 'no provider offers it' },
      { model: 'opus:max', reason: 'opus on claude takes only the efforts low, medium, high, xhigh' },
      { model: 'haiku:low', reason: 'haiku on claude takes no effort' },
      { model: 'sonnet:fast', reason: 'sonnet on claude has no fast mode' },
    ]);
  });

  test('passes any option to a model that the user listed', () => {
    expect(chainOf(role('m1:max:fast'), [provider('mine', { id: 'm1', unverified: true })])).toBe(
      'mine/m1:max:fast',
    );
  });

  test('goes to the first provider that can run it, or to the one it names', () => {
    const providers = [provider('plain', 'opus'), claude];
    expect(chainOf(role('opus opus:high claude/opus plain/opus'), providers)).toBe(
      'plain/opus claude/opus:high claude/opus',
    );
  });

  test('finds its model behind a gateway prefix, a family alias or sameAs', () => {
    const gateway = provider(
      'gate',
      'openai/gpt-6-astra',
      'anthropic/claude-opus-4-5',
      'anthropic/claude-opus-4-10',
      'ollama/qwen3:8b',
      { id: 'm1', sameAs: 'haiku' },
    );
    expect(chainOf(role('gpt-6-astra opus ollama/qwen3:8b haiku'), [gateway, provider('ollama')])).toBe(
      'gate/openai/gpt-6-astra gate/anthropic/claude-opus-4-10 gate/ollama/qwen3:8b gate/m1',
    );
  });

  test.each(['claude-opus-4-1', 'claude-haiku-4-5-20250101', 'qwen3', 'codex/opus'])(
    '%s is never replaced by a similar model',
    (model) => {
      const providers = [
        claude,
        codex,
        provider('gate', 'claude-opus-4-5', 'claude-haiku-4-5-20251001', 'qwen3:8b'),
      ];
      const [problem] = problemsOf(contextOf({ solo: role(model) }, providers));
      expect(problem).toMatchObject({ code: 'no-model', message: expect.stringContaining(model) });
      expect(problem.hint).toContain('farero roles setup p');
    },
  );

  test("must meet the role's provider requirement, by name or by profile", () => {
    const solo = role('gpt-6-astra opus', { provider: 'claude' });
    expect(chainOf(solo, [codex, { ...claude, name: 'work' }])).toBe('work/opus');
    expect(chainOf(solo, [codex, provider('claude', 'opus')])).toBe('claude/opus');
    expect(problemsOf(contextOf({ solo }, [codex]))[0].hint).toBe('Add it: farero providers add claude');
    const models = new Map([['p/solo', choices('gpt-6-astra')]]);
    expect(problemsOf(contextOf({ solo }, [codex, claude]), { models })[0].message).toContain(
      'requires the provider claude',
    );
  });
});

describe('a role with no list', () => {
  test('is refused', () => {
    expect(problemsOf(contextOf({ solo: role('') }, [claude]))).toMatchObject([
      { code: 'no-model', message: 'p/solo lists no model.' },
    ]);
  });

  test('gets a model of each maker if it fans out', () => {
    expect(chainOf(role('', { fanout: 'per-vendor' }), [claude, codex])).toBe(
      'claude/opus codex/gpt-6-astra',
    );
  });
});

describe('the stand-in provider', () => {
  test('offers whatever is asked for', () => {
    expect(chainOf(role('opus:max:fast m1', { provider: 'codex' }), [simulate])).toBe(
      'simulate/opus:max:fast simulate/m1',
    );
  });

  test('still keeps roles independent', () => {
    const roles = { a: role('opus'), b: role('claude-opus-4-5', { independentFrom: ['a'] }) };
    expect(problemsOf(contextOf(roles, [simulate]))).toMatchObject([{ code: 'not-independent' }]);
  });

  test('makes up distinct models and makers', () => {
    const roles = {
      a: role(''),
      b: role('', { independentFrom: ['a'] }),
      c: role('', { independentFrom: ['a', 'b'], fanout: 'per-vendor' }),
    };
    const resolved = rolesOf(contextOf(roles, [simulate], { user: { independence: 'maker' } }));
    expect(resolved.map(({ models }) => models.map(({ maker }) => maker))).toEqual([
      ['maker-1'],
      ['maker-2'],
      ['maker-3a', 'maker-3b'],
    ]);
  });
});

test('describeRole explains one role alone', () => {
  const project = { roles: { strict: { readOnly: true } }, bindings: { 'p/reviewer': 'strict' } };
  const context = contextOf(panel, [claude], { project });
  expect(describeRole(context, 'p/reviewer')).toMatchObject({
    available: true,
    reason: undefined,
    boundTo: 'strict',
    boundAt: 'project',
    choices: panel.reviewer.models,
    modelsFrom: 'package',
    models: [{ model: 'fable' }],
    skipped: [{ model: 'gpt-6-astra:high', reason: 'no provider offers it' }],
    independentFrom: ['p/skeptic'],
  });
  expect(describeRole(contextOf(panel, []), 'p/lead').problems).toMatchObject([{ code: 'no-provider' }]);
  expect(() => describeRole(context, 'p/laed')).toThrow(
    expect.objectContaining({ status: 'usage', hint: 'Did you mean p/lead?' }),
  );
});
