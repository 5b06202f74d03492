import { once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { PuppetAgent } from './puppet-agent.ts';
import { Queue } from './queue.ts';

const PUPPET = fileURLToPath(new URL('./puppet.mjs', import.meta.url));

/**
 * Lets a test play every agent of a run by hand, each through a real process.
 * `manner(agent)` may give one of them another way of shaking hands: see PuppetAgent.
 */
export async function openStage({ models = ['m1', 'm2', 'm3', 'm4'], manner = () => ({}) } = {}) {
  const [arrivals, strays, agents, sockets] = [new Queue(), new Queue(), [], []];
  const server = createServer({ noDelay: true }, (socket) => {
    let agent;
    sockets.push(socket.on('error', () => {}));
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        const message = JSON.parse(line);
        if (agent) return agent.hear(message);
        if (message.stray)
          return strays.push({ gone: new Promise((resolve) => socket.on('close', resolve)) });
        agent = new PuppetAgent(socket, message.hello, (who) => ({
          models,
          efforts: ['low', 'high'],
          ...manner(who),
        }));
        // Without a task, it was started only to list its models.
        if (agent.task === undefined) return;
        agents.push(agent);
        arrivals.push(agent);
      });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  const connection = { env: { PUPPET_PORT: String(port) }, hosts: [`127.0.0.1:${port}`] };
  return {
    /** What a provider needs for a puppet to reach the test. */
    connection,
    /** For `providers` in the user's settings. Without `models`, the engine asks the agent. */
    provider: {
      command: [process.execPath, PUPPET],
      ...connection,
      models: models.map((id) => ({ id })),
    },
    models,
    /** Every agent that has been started for a task, in order. */
    agents,
    /** Waits for the next process of a role or a task. */
    agent: (name) => arrivals.take(({ role, task }) => role === name || task === name),
    /** Waits for a child made by the order `spawnStray`. Gives `{ gone }`. */
    stray: () => strays.take(),
    close: () => server.close(),
  };
}
