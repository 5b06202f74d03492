import { expect, test } from 'vitest';
import { readReports } from '../src/profiles/opencode/reports.ts';
import { agentWith, inspect, open, runTurn } from './harness.ts';

const REVIEW = 'A finding, with its file and line. '.repeat(10);
const POINTER = `The findings are in my message above. ${'I changed no file. '.repeat(20)}`;
const FRENCH_POINTER = `Les constats sont plus haut. ${'Aucun fichier modifié. '.repeat(10)}`;
const ASIDE = 'The tests still pass here. '.repeat(7);
const call = (title, more?) => ({
  sessionUpdate: 'tool_call',
  toolCallId: 'c',
  title,
  status: 'completed',
  ...more,
});
const READ = call('Read app.js', { kind: 'read' });
const SUBMIT = call('mcp__farero__submit_result');
const TODO = call('todowrite');
const PLAN = { sessionUpdate: 'plan', entries: [] };
const COMPACTED = { sessionUpdate: 'compaction_update', compactionId: 'k', status: 'completed' };

/** Sends each text of its prompt as a message, and anything else as an update. */
const player = () =>
  agentWith({
    prompt: ({ prompt }, { say, update }) =>
      JSON.parse(prompt[0].text).forEach((act, index) =>
        typeof act === 'string' ? say(act, { messageId: `m${index}` }) : update(act),
      ),
  });

const TURNS = [
  [['Looking.', READ, REVIEW], [REVIEW]],
  [['Looking.', READ, 'No bugs.'], ['No bugs.']],
  [
    ['Looking.', READ, REVIEW, READ, 'Done.'],
    [REVIEW, 'Done.'],
  ],
  [
    ['Looking.', READ, 'No bugs.', SUBMIT, TODO, PLAN, 'Done.'],
    ['No bugs.', 'Done.'],
  ],
  [
    ['No bugs.', 'Done.', '\n'],
    ['No bugs.', 'Done.'],
  ],
  [['Here it is.', TODO, REVIEW], [REVIEW]],
  [['Looking.', READ, SUBMIT, REVIEW], [REVIEW]],
  [[READ, "Now I'll submit the result.", SUBMIT, 'No bugs.'], ['No bugs.']],
  [[READ, REVIEW, SUBMIT, REVIEW], [REVIEW]],
  [
    [READ, REVIEW, SUBMIT, POINTER],
    [REVIEW, POINTER],
  ],
  [
    ['Looking.', READ, REVIEW, READ, POINTER],
    [REVIEW, POINTER],
  ],
  [
    ['Looking.', READ, 'Block.', POINTER],
    ['Block.', POINTER],
  ],
  [
    ['Looking.', READ, 'Block.', SUBMIT, REVIEW],
    ['Block.', REVIEW],
  ],
  [
    ['Block.', TODO, SUBMIT, 'Tidying up.', READ, 'It is tidy now.'],
    ['Block.', 'It is tidy now.'],
  ],
  [
    ['Leo el diff.', READ, 'Falta un await en app.js:3.', READ, 'Listo.'],
    ['Falta un await en app.js:3.', 'Listo.'],
  ],
  [
    ['Ein Fehler.', 'Fertig.'],
    ['Ein Fehler.', 'Fertig.'],
  ],
  [
    [READ, REVIEW, READ, FRENCH_POINTER],
    [REVIEW, FRENCH_POINTER],
  ],
  [['Leo el diff.', READ, REVIEW], [REVIEW]],
  [
    [READ, REVIEW, READ, ASIDE, READ, ASIDE.slice(10)],
    [REVIEW, ASIDE, ASIDE.slice(10)],
  ],
  [
    ['Looking.', READ, 'No bugs.', READ, 'Done.'],
    ['No bugs.', 'Done.'],
  ],
  [
    ['Fine.', 'All done.'],
    ['Fine.', 'All done.'],
  ],
  [[READ, SUBMIT, 'No bugs.', PLAN], ['No bugs.']],
  [[REVIEW, TODO, PLAN], [REVIEW]],
  [['Looking.', PLAN], ['Looking.'], true],
  [['Looking.', READ, 'Now the tests:', TODO], ['Now the tests:'], true],
  [
    [REVIEW, REVIEW],
    [REVIEW, REVIEW],
  ],
  [[READ, 'No bugs.', SUBMIT, TODO, PLAN, COMPACTED], ['No bugs.']],
  [[SUBMIT], []],
  [['Looking.', READ], ['Looking.'], true],
  [['Looking.', READ, SUBMIT, ' '], ['Looking.'], true],
  [['Looking.', call('todowrite', { kind: 'execute' })], ['Looking.'], true],
  [[READ], [], true],
];

test('a reply is the work without its narration, and is unfinished if no message follows the last work', async () => {
  const { conversation } = await open(player());
  for (const [acts, kept, unfinished = false] of TURNS) {
    const sent = JSON.stringify(acts);
    expect.soft(await conversation.prompt(sent), sent).toEqual({ message: kept.join('\n\n'), unfinished });
  }
});

test('a notice is a warning, and does not split the message that it interrupts', async () => {
  const agent = agentWith({
    prompt: (_, { say, update }) => {
      say('No ');
      update({ sessionUpdate: 'notice', severity: 'warning', title: 'Low quota', description: '5% left.' });
      say('bugs.');
    },
  });
  const { message, entries } = await runTurn(agent);
  expect([message, entries[1]]).toEqual(['No bugs.', { type: 'warning', text: 'Low quota\n5% left.' }]);
  const [{ clientCapabilities }] = (await inspect(agentWith())).paramsOf('initialize');
  expect(clientCapabilities.session).toMatchObject({ notices: {}, compaction: {} });
});

test("opencode's summary is known as one even after the next is announced", () => {
  const { onExtension, isSummary } = readReports();
  for (const id of ['a', 'b']) onExtension('_farero/summary', { id });
  expect(['a', 'b', 'c'].map(isSummary)).toEqual([true, true, false]);
});
