// Usage: mastra.mjs FOLDER COUNT steps|loop
// eslint-disable-next-line @typescript-eslint/ban-ts-comment
// @ts-nocheck: the peers are installed only for a benchmark.
import assert from 'node:assert/strict';
import path from 'node:path';
import { Mastra } from '@mastra/core/mastra';
import { createStep, createWorkflow } from '@mastra/core/workflows';
import { LibSQLStore } from '@mastra/libsql';
import { z } from 'zod';

const [folder, countText, form] = process.argv.slice(2);
const count = Number(countText);

const schema = z.object({ done: z.number(), prompt: z.string().optional(), report: z.string().optional() });
const schemas = { inputSchema: schema, outputSchema: schema };
const stepOf = (id, work) =>
  createStep({ id, ...schemas, execute: async ({ inputData }) => work(inputData) });

const supervise = ({ done }) => ({ done, prompt: `Look at part ${done + 1}.` });
const work = ({ done, prompt }) => ({ done: done + 1, report: `Done: ${prompt}` });

// A loop takes one step, so two need a workflow of their own.
const delegation =
  form === 'steps'
    ? createWorkflow({ id: 'delegation', ...schemas })
        .then(stepOf('supervisor', supervise))
        .then(stepOf('worker', work))
        .commit()
    : stepOf('delegation', (state) => work(supervise(state)));
const team = createWorkflow({ id: 'team', ...schemas })
  .dountil(delegation, async ({ inputData }) => inputData.done === count)
  .commit();

const storage = new LibSQLStore({ id: 'bench', url: `file:${path.join(folder, 'mastra.db')}` });
const workflow = new Mastra({ workflows: { team }, storage, logger: false }).getWorkflow('team');
const run = await workflow.createRun();
const began = performance.now();
await run.start({ inputData: { done: 0 } });
const ms = performance.now() - began;

const stored = await workflow.getWorkflowRunById(run.runId);
assert.equal(stored.status, 'success');
assert.deepEqual(stored.result, { done: count, report: `Done: Look at part ${count}.` });
const { rows } = await storage.client.execute('PRAGMA synchronous');
console.log(JSON.stringify({ ms, synchronous: rows[0].synchronous }));
