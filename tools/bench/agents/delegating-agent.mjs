// A lead that delegates once, and whose report is the time at which it did, in milliseconds since 1970.
import { setTimeout } from 'node:timers/promises';
import { serveAgent } from './serve-agent.mjs';

/** A model would take longer. Without it, the member's start would share the cores with the run's own. */
const THINKING_MS = 500;

/** @type {number | undefined} */
let delegatedAt;

serveAgent('delegating', async (tools) => {
  if (delegatedAt === undefined) {
    await setTimeout(THINKING_MS);
    delegatedAt = Date.now();
    await tools?.call('delegate_task', { role: 'member', prompt: 'Do your part.' });
  }
  return String(delegatedAt);
});
