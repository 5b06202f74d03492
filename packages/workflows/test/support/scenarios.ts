import fc from 'fast-check';
import { model, planOf, role } from './plans.ts';

const chance = (percent) => fc.noBias(fc.nat(99)).map((roll) => roll >= 100 - percent);
const sometimes = (value) => fc.tuple(chance(15), value).map(([given, it]) => (given ? it : undefined));

// Few models, so that roles share them and one task's rate limit holds up another.
const MODELS = [model('acme-1'), model('acme-1', { effort: 'low' }), model('acme-2'), model('zeta-1')];

const traits = fc.record({
  readOnly: chance(50),
  delegation: chance(65),
  concurrent: chance(25),
  fanout: chance(20).map((fans) => (fans ? 'per-vendor' : undefined)),
  models: fc.shuffledSubarray(MODELS, { minLength: 1, maxLength: 3 }),
});

const limits = fc.record({
  maxParallel: fc.integer({ min: 1, max: 4 }),
  maxTasks: sometimes(fc.integer({ min: 1, max: 8 })).map((tasks) => tasks ?? 200),
  maxTokens: sometimes(fc.integer({ min: 1, max: 500 })),
  maxCost: sometimes(fc.integer({ min: 1, max: 3 })),
  timeoutMs: sometimes(fc.integer({ min: 1, max: 30_000 })),
  maxWaitMs: fc.constantFrom(undefined, 5_000_000, 21_600_000),
});

const options = fc.record({
  isRepository: chance(50),
  requiresRole: chance(25),
  checks: chance(35),
  needsResult: chance(15),
});

const plan = fc
  .tuple(traits, chance(97), fc.array(traits, { maxLength: 6, size: 'max' }), limits, options)
  .map(([root, delegation, members, limits, { isRepository, requiresRole, checks, needsResult }]) =>
    planOf(
      [
        role('lead', { ...root, delegation, fanout: undefined }),
        ...members.map((member, index) => role(`member${index}`, member)),
      ],
      limits,
      {
        workspace: { path: '/workspace', gitDirs: [], root: isRepository ? '/workspace' : undefined },
        requirements: {
          roles: requiresRole && members.length > 0 ? ['team/member0'] : [],
          checks: checks ? ['test'] : [],
          resultSchema: needsResult ? true : undefined,
        },
      },
    ),
  );

const WEIGHTS = {
  ...{ delegate: 50, misdelegate: 6, repeat: 14, continue: 8, list: 10, cancelTask: 4, ask: 5, submit: 4 },
  ...{ connect: 8, end: 36, fail: 22, usage: 6, stale: 6, tick: 10, clock: 6 },
  ...{ permission: 8, answer: 12, message: 3, pause: 2, release: 3, crash: 8, cancel: 1 },
};

/** A kind of input, and the numbers that pick its sender and its arguments from what is at hand by then. */
const move = fc.noBias(
  fc.tuple(
    fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
    fc.nat(9999),
    fc.nat(9999),
    fc.nat(9999),
  ),
);

export const scenario = fc.noBias(
  fc.record({
    plan,
    moves: fc.array(move, { maxLength: 160, size: 'max' }),
    /** Whether agents wait for their children in mid-turn, rather than end the turn and be woken. */
    patient: fc.boolean(),
  }),
);
