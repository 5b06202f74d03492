// An agent on the ACP SDK whose every turn takes 2 s. Given the engine's tools, a lead delegates with them.
import { setTimeout } from 'node:timers/promises';
import { serveAgent } from './serve-agent.mjs';

const TURN_MS = 2000;
const members = process.argv.slice(2);

let turns = 0;

serveAgent('steady', async (tools) => {
  const text = `Turn ${++turns} is done.`;
  const leadsWith = tools?.names.includes('delegate_task') ? tools : undefined;
  // The first report wakes a lead, which needs them all.
  if (leadsWith && turns > 1) await awaitReports(leadsWith);
  await setTimeout(TURN_MS);
  if (leadsWith && turns === 1) await delegate(leadsWith);
  return text;
});

/** @param {import('./tool-client.mjs').Tools} tools */
async function delegate({ call }) {
  await Promise.all(members.map((role) => call('delegate_task', { role, prompt: 'Do your part.' })));
}

/** @param {import('./tool-client.mjs').Tools} tools */
async function awaitReports({ call }) {
  while ((await call('list_delegations', { wait: true })).open !== 0);
}
