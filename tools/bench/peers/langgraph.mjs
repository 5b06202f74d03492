// Usage: langgraph.mjs FOLDER COUNT SYNCHRONOUS
// eslint-disable-next-line @typescript-eslint/ban-ts-comment
// @ts-nocheck: the peers are installed only for a benchmark.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';

// The project's own build of the driver, so that both sides run the same SQLite.
const Sqlite = createRequire(new URL('../../../package.json', import.meta.url))('better-sqlite3');

const [folder, countText, synchronous] = process.argv.slice(2);
const count = Number(countText);

const database = new Sqlite(path.join(folder, 'checkpoints.db'));
database.pragma(`synchronous = ${synchronous}`);

// Only the latest prompt and report: a growing list would be written again at every step.
const State = Annotation.Root({ done: Annotation(), prompt: Annotation(), report: Annotation() });
const graph = new StateGraph(State)
  .addNode('supervisor', ({ done }) => ({ prompt: done < count ? `Look at part ${done + 1}.` : null }))
  .addNode('worker', ({ done, prompt }) => ({ done: done + 1, report: `Done: ${prompt}` }))
  .addEdge(START, 'supervisor')
  .addConditionalEdges('supervisor', ({ prompt }) => (prompt === null ? END : 'worker'))
  .addEdge('worker', 'supervisor')
  .compile({ checkpointer: new SqliteSaver(database) });

const thread = { configurable: { thread_id: 'bench' } };
// Creates the tables, before the clock starts.
await graph.getState(thread);
const began = performance.now();
await graph.invoke({ done: 0 }, { ...thread, durability: 'sync', recursionLimit: 2 * count + 2 });
const ms = performance.now() - began;

const { values } = await graph.getState(thread);
assert.equal(values.done, count);
assert.equal(values.report, `Done: Look at part ${count}.`);
assert.ok(database.prepare('SELECT count(*) FROM checkpoints').pluck().get() > 2 * count);
assert.equal(database.pragma('journal_mode', { simple: true }), 'wal');
console.log(JSON.stringify({ ms, synchronous: database.pragma('synchronous', { simple: true }) }));
