import { expect, test } from 'vitest';
import { withoutWorkflowCommands } from '../../src/output/workflow-commands.ts';

test.each([
  ['a\n\t::error::b', 'a\n\t\\u003a:error::b'],
  ['\u200b:\u200b:error::b', '\u200b\\u003a\u200b:error::b'],
  ['a ###[error]b #\u200b#[group]', 'a ##\\u0023[error]b #\u200b\\u0023[group]'],
  ['std::vector, #[test] and\n## [a heading]', 'std::vector, #[test] and\n## [a heading]'],
])('%j is printed in Actions as %j', (text, printed) => {
  expect(withoutWorkflowCommands(text)).toBe(printed);
});
