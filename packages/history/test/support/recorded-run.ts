import { mkdirSync } from 'node:fs';
import { appendTranscript, Journal, hashText, runFolder } from '@farero/store';
import { decide, DEFAULT_LIMITS, initialState } from '@farero/workflows';
import { openHome } from '../../../../tools/testing/open-home.ts';

const role = (name, instructions, models) => ({
  selector: `team/${name}`,
  instructions,
  readOnly: true,
  delegation: name === 'lead',
  enforcement: 'os',
  models: models.map((model) => ({ provider: 'test', model, maker: model.split('-')[0] })),
});

export const START = Date.UTC(2026, 0, 1);

/** A run `r1` in a real store. Each input comes a second after the last, and `words` is every text in it. */
export function recordRun(words: string) {
  const { home, database } = openHome();
  const plan = {
    workflow: 'team/work',
    revision: null,
    config: {},
    prices: {},
    writable: [],
    roles: [role('lead', words, ['acme-a']), role('helper', words, ['google-a', 'acme-b'])],
    workspace: { path: '/workspace', commit: 'c'.repeat(40) },
    limits: DEFAULT_LIMITS,
    requirements: { roles: [], checks: [] },
    objective: words,
    template: { name: 'work', title: words, roles: [] },
    packages: [{ name: 'team', revision: 'sha256:0', source: words, config: { note: words } }],
  };
  const journal = Journal.create(database, 'r1', plan);
  mkdirSync(runFolder(home, 'r1'), { recursive: true });
  const text = hashText(words);
  let [state, now] = [initialState(plan), START - 1000];
  const feed = (input, wait = 1000) => {
    const decision = decide(plan, state, input, (now += wait));
    journal.append({ ...decision, texts: [text] });
    state = decision.state;
  };
  const as = (task, type, more) =>
    feed({ type, task, attempt: state.tasks.find(({ id }) => id === task).attemptCount, ...more });
  const usage = { inputTokens: 1200, outputTokens: 34, cost: 0.25, costSource: 'reported' };

  feed({ type: 'start', objective: text.ref });
  as('t1', 'delegate', { role: 'helper', prompt: text.ref });
  as('t2', 'failed', { failure: { kind: 'auth', message: words } });
  as('t2', 'connected', { session: 's2', confirmedModel: 'acme-b' });
  as('t2', 'turnEnded', { message: text.ref, usage });
  appendTranscript(database, 'r1', [
    { task: 't2', attempt: 2, at: now, entry: { type: 'message', text: words } },
  ]);

  function finish() {
    as('t1', 'ask', { text: text.ref });
    feed({ type: 'answer', question: 'q1', text: text.ref });
    as('t1', 'submit', { outcome: 'success' });
    while (state.phase === 'running') as('t1', 'turnEnded', { message: text.ref });
    feed({ type: 'finish', changes: { files: [words], count: 1 } });
  }
  return { archive: { home, database }, feed, finish };
}
