import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { FARERO } from './farero.ts';

/** The official client, connected to `farero mcp` as a person's own agent would be. */
export async function openChat({ env, work }, { cwd = work, flags = [] } = {}) {
  const client = new Client({ name: 'chat', version: '0' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [FARERO, 'mcp', ...flags],
    env,
    cwd,
    stderr: 'ignore',
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => {
    const result = await client.callTool({ name, arguments: input });
    return result.isError ? { error: result.content[0].text } : result.structuredContent;
  };
  const prepare = async (code) => {
    const { handle } = await call('plugin_guide', { plugin: 'team' });
    return (await call('plugin_prepare', { handle, command: 'edit', input: { code } })).ticket;
  };
  return { client, transport, call, prepare };
}
