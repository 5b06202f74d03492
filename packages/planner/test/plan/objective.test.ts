import { expect, test } from 'vitest';
import { requireObjective } from '../../src/plan/objective.ts';

test.each([
  [
    'Do this: <describe the task>. Then check.',
    { text: 'fix $& and $1' },
    'Do this: fix $& and $1. Then check.',
  ],
  ['<task>, and again <task>', { text: 'x' }, 'x, and again x'],
  ['Review it.', { text: 'Mind the tests.' }, 'Review it.\n\nMind the tests.'],
  ['Review it.', { text: '  ' }, 'Review it.'],
  [undefined, { text: 'Only this.' }, 'Only this.'],
  ['Use Array<string> and `<div>`.', {}, 'Use Array<string> and `<div>`.'],
  ['Do <this>.', { objective: 'Fix the <title> tag.' }, 'Fix the <title> tag.'],
  ['Do <this>.', { text: 'the <b> tag' }, 'Do the <b> tag.'],
])('%j with %j becomes %j', async (template, options, expected) => {
  expect(await requireObjective({ objective: template }, options)).toBe(expected);
});

test.each([
  [undefined, {}],
  ['Do <this>.', {}],
  ['Do <this>.', { askText: async () => ' ' }],
  ['Review it.', { objective: '\n' }],
  ['From <here> to <there>.', { text: 'x' }],
])('%j with %j is a usage error', async (template, options) => {
  await expect(requireObjective({ objective: template }, options)).rejects.toMatchObject({
    status: 'usage',
    code: 'objective-needed',
  });
});

test('a person is asked for a placeholder by its name', async () => {
  const askText = async (placeholder) => `an answer to ${placeholder}`;
  expect(await requireObjective({ objective: 'Give <the task>.' }, { askText })).toBe(
    'Give an answer to <the task>.',
  );
});
