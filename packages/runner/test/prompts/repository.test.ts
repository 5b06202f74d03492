import { expect, test } from 'vitest';
import { describeRules, describeSkills } from '../../src/prompts/repository.ts';

test("the rules in an earlier release's plan, which lists a file and each link to it, are given once", () => {
  const files = ['AGENTS.md', 'CLAUDE.md'].map((name) => ({ folder: 'app', name, text: 'Use tabs.\n' }));
  const rules = { commit: 'abc', files };
  const text = describeRules({ rules }, rules, { path: '/work' });
  expect(text).toContain('`git show abc:PATH`');
  expect(text.slice(text.indexOf('## '))).toBe('## From app/AGENTS.md\n\nUse tabs.');
});

test('the agent is told of what it was not given', () => {
  const files = [{ folder: '', name: 'AGENTS.md', text: 'Long…', cut: true }];
  const rules = { files, unread: { paths: ['line\nbreak.md'], more: true } };
  expect(describeRules({}, rules, { path: '/work' })).toMatch(
    /Long…\n\n\[Read the file for the rest.\][^]*before you begin:\n- line break.md\nThere are more/,
  );
});

test('a long list of skills is cut, and says where the others are', () => {
  const skills = Array.from({ length: 200 }, (_, at) => ({ name: `s${at}`, description: 'x'.repeat(1000) }));
  const text = describeSkills(skills);
  expect(text.length).toBeLessThan(8500);
  expect(text).toMatch(/- s0: x+…\n[^]*list the others\.$/);
});
