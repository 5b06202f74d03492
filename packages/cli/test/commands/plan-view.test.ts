import { expect, test } from 'vitest';
import { objectiveView } from '../../src/views/plan.ts';

test('a long objective is not cut inside a character', () => {
  const blocks = objectiveView({ objective: `a${'🙂'.repeat(3000)}` });
  expect(blocks.find(({ kind }) => kind === 'paragraph').text).toBe(`a${'🙂'.repeat(1999)}`);
});
