// MCP over HTTP in its barest form. Loading the SDK's client would only add the agent's own time to both sides.
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * @typedef {object} Tools
 * @property {string[]} names
 * @property {(name: string, input: object) => Promise<Record<string, unknown>>} call
 *
 * @typedef {{ tools?: { name: string }[], structuredContent?: Record<string, unknown> }} Result
 */

/**
 * Greets the server and lists its tools, as an agent does when its session opens.
 * @param {{ url: string, headers: { name: string, value: string }[] }} server
 * @returns {Promise<Tools>}
 */
export async function connectTools(server) {
  const headers = {
    ...Object.fromEntries(server.headers.map(({ name, value }) => [name, value])),
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  let lastId = 0;

  /** @param {object} message */
  async function post(message) {
    const sent = request(server.url, { method: 'POST', headers });
    sent.end(JSON.stringify({ jsonrpc: '2.0', ...message }));
    const [response] = /** @type {[import('node:http').IncomingMessage]} */ (await once(sent, 'response'));
    return text(response);
  }

  /** @param {string} method @param {object} params */
  async function ask(method, params) {
    const answer = await post({ id: ++lastId, method, params });
    const { result } = /** @type {{ result?: Result & { isError?: boolean } }} */ (JSON.parse(answer));
    if (result === undefined || result.isError) throw new Error(`${method} failed: ${answer}`);
    return result;
  }

  const clientInfo = { name: 'steady', version: '1' };
  await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  await post({ method: 'notifications/initialized' });
  const { tools = [] } = await ask('tools/list', {});
  return {
    names: tools.map(({ name }) => name),
    call: async (name, input) =>
      (await ask('tools/call', { name, arguments: input })).structuredContent ?? {},
  };
}
