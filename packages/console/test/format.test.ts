import { formatModelChoice } from '@farero/runner';
import { costFigure, NO_USAGE } from '@farero/workflows';
import { expect, test } from 'vitest';
import { cost, modelName } from '../src/app/format.ts';

test('the page writes costs and models as the terminal does', () => {
  const usages = [null, 0, 0.01234, 1.005, 12345.6].flatMap((cost) =>
    ['reported', 'estimated'].map((costSource) => ({ ...NO_USAGE, cost, costSource })),
  );
  expect(usages.map(cost)).toEqual(usages.map(costFigure));
  expect(cost(usages.at(-1))).toBe('$12,345.60 (estimated)');
  const models = [{ model: 'm' }, { provider: 'p', model: 'm', effort: 'high', fast: true }];
  expect(models.map(modelName)).toEqual(models.map(formatModelChoice));
});
