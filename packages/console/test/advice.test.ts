import { expect, test } from 'vitest';
import { piecesOf, rewordFailure } from '../src/app/parts/advice.ts';

const shown = (advice) =>
  piecesOf(advice)
    .map((piece) => (typeof piece === 'string' ? piece : piece.to ? `<${piece.to}>` : `\`${piece.command}\``))
    .join('');

test.each([
  [
    'Wait for it: farero runs wait abc. Or stop it first: farero runs pause abc',
    'Wait for it: </runs/abc>. Or stop it first: </runs/abc>',
  ],
  ['To post them: farero runs post abc --pr 7', 'To post them: </runs/abc?view=findings>'],
  [
    'Choose one: farero roles set-model team/lead.v2 MODEL --project, or for all: farero roles setup team',
    'Choose one: </roles/team/lead.v2>, or for all: </roles>',
  ],
  ['Cannot compare with "--check".', 'Cannot compare with "--check".'],
  ['Set it: farero plugins keys set team token', 'Set it: </packages/team>'],
  [
    'Add one: farero providers add claude (or codex). Or start it with --simulate.',
    'Add one: `farero providers add claude` (or codex). Or start it with “Simulate, with no model”.',
  ],
  ['Fetch it: git fetch --unshallow. farero did not.', 'Fetch it: git fetch --unshallow. farero did not.'],
  ['Try farero runs constructor abc or a--pr.', 'Try `farero runs constructor abc or a--pr`.'],
])('%s', (advice, expected) => {
  expect(shown(advice)).toBe(expected);
});

test("a failure's advice on hosts names the page's control, and a quoted command is left alone", () => {
  const advice = 'pass --allow-host a.test --allow-host b.test:81, or add "a.test"';
  expect(rewordFailure(`prettier --check . failed: ${advice}`)).toBe(
    'prettier --check . failed: put a.test b.test:81 in “Allowed hosts” when you resume or run again, or add "a.test"',
  );
});
