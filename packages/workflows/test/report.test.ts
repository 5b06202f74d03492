import { expect, test } from 'vitest';
import { composeReport, SUBSTANTIAL_LENGTH } from '../src/report.ts';

const review = 'r'.repeat(5 * SUBSTANTIAL_LENGTH);
const revised = 'v'.repeat(4 * SUBSTANTIAL_LENGTH);
const plan = 'p'.repeat(SUBSTANTIAL_LENGTH);

test.each([
  ['nothing', [], []],
  ['narration before a short report', ['Looking.', 'No bugs.'], ['No bugs.']],
  ['long narration before a report', [plan, 'Looking.', review], [review]],
  ['a sign-off', [plan, review, 'Done.'], [review, 'Done.']],
  ['a wordy sign-off', [review, plan], [review, plan]],
  ['a correction before the sign-off', [review, 'Not line 2.', 'Done.'], [review, 'Not line 2.', 'Done.']],
  ['a short report and a bare sign-off', ['Looking.', 'No bugs.', 'All done!'], ['No bugs.', 'All done!']],
  ['two sign-offs', ['No bugs.', 'Submitted.', 'OK. Done.'], ['No bugs.', 'Submitted.', 'OK. Done.']],
  ['narration before a bare sign-off', ["I'll read a.ts.", 'Running the tests...', 'Done.'], ['Done.']],
  ['a finding amid narration', ['Let me see. It leaks.', 'Done.'], ['Let me see. It leaks.', 'Done.']],
  ['a remark before a short report', ['That is odd.', 'Done: no bugs.'], ['Done: no bugs.']],
  ['a sign-off nearly as long as the work', [plan, plan.slice(20)], [plan, plan.slice(20)]],
  ['long narration before a shorter report', [`I'll ${plan}`, plan.slice(20)], [plan.slice(20)]],
  [
    'a long sign-off that points back',
    ['Looking.', 'It leaks.', `See above. ${plan}`],
    ['It leaks.', `See above. ${plan}`],
  ],
  ['a report that points back within itself', [plan, `${review} See above.`], [`${review} See above.`]],
  ['a revised report', [review, revised], [revised]],
  ['blank messages', ['No bugs.', '', ' \n'], ['No bugs.']],
])('the report among messages: %s', (_, messages, kept) => {
  expect(composeReport(messages)).toBe(kept.join('\n\n'));
});
