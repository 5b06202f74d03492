import { expect, test } from 'vitest';
import { resolveLimits } from '../../src/plan/limits.ts';

function resolve(user, project, asked = {}) {
  const warnings = [];
  const limits = resolveLimits({ user: { limits: user }, project: { limits: project } }, asked, (text) =>
    warnings.push(text),
  );
  return { ...limits, warnings };
}

test('a project file lowers a limit, or sets one where there is none', () => {
  expect(resolve({ maxCost: 20 }, { maxCost: 5, timeout: '1h' })).toMatchObject({
    maxCost: 5,
    timeoutMs: 3_600_000,
    warnings: [],
  });
});

test("a project file raises neither the user's limit nor a default, and says so", () => {
  const { maxCost, idleTimeoutMs, warnings } = resolve({ maxCost: 20 }, { maxCost: 500, idleTimeout: '9h' });
  expect([maxCost, idleTimeoutMs]).toEqual([20, 900_000]);
  expect(warnings).toEqual([
    expect.stringContaining('limits.maxCost'),
    expect.stringContaining('limits.idleTimeout.'),
  ]);
});

test('a flag beats both files, and one that is not given changes nothing', () => {
  expect(resolve({ maxCost: 20 }, { maxTasks: 5 }, { maxTasks: 900, maxCost: undefined })).toMatchObject({
    maxTasks: 900,
    maxCost: 20,
  });
});

test.each([{ maxParallel: 0 }, { maxTasks: 1.5 }, { maxCost: NaN }, { timeoutMs: Infinity }])(
  '%j is refused',
  (asked) => {
    expect(() => resolve({}, {}, asked)).toThrow(expect.objectContaining({ code: 'bad-limit' }));
  },
);
