// Usage: bare-client.mjs MEMBERS COMMAND... Drives a lead, that many members at once, and the lead again.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';

const [members, program = '', ...args] = process.argv.slice(2);

const lead = await start();
await lead.prompt('Lead the team.');
const reports = await Promise.all(Array.from({ length: Number(members) }, consult));
console.log(await lead.prompt(reports.join('\n')));
lead.stop();

async function consult() {
  const member = await start();
  const report = await member.prompt('Do your part.');
  member.stop();
  return report;
}

async function start() {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn');
  let message = '';
  const output = /** @type {ReadableStream<Uint8Array>} */ (Readable.toWeb(child.stdout));
  const { agent } = client({ name: 'bare' })
    .onNotification('session/update', ({ params: { update } }) => {
      if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
        message += update.content.text;
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), output));
  await agent.request('initialize', { protocolVersion: PROTOCOL_VERSION });
  const { sessionId } = await agent.request('session/new', { cwd: process.cwd(), mcpServers: [] });
  return {
    /** @param {string} text */
    async prompt(text) {
      message = '';
      await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
      return message;
    },
    stop: () => child.kill(),
  };
}
