import { randomUUID } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Queue } from './queue.ts';

const ONLY_MEMBERS_MISSED = /^## The run cannot complete yet\n\nNo member has reported.*\n\nDo what is left/;

/** The test's end of one puppet process. It answers the ACP handshake by itself, and leaves each turn to the test. */
export class PuppetAgent {
  /** Every ACP request and notification that the engine has sent. */
  received = [];
  /** Set by the handshake. `loaded` says whether the session came from `session/load`. */
  model;
  effort;
  session;
  loaded = false;
  isGone = false;
  #socket;
  #manner;
  #turns = new Queue();
  #replies = new Queue();
  #openTurn;
  #server;
  #client;

  /** `manner`: `models`, `efforts`, and optionally `mute`, `stubborn`, `confirms` (a model) and `forgets` (its sessions). */
  constructor(socket, { env, cwd, argv }, manner) {
    Object.assign(this, { env, cwd, argv, task: env.FARERO_TASK, role: env.FARERO_ROLE?.split('/').at(-1) });
    this.#socket = socket;
    this.#manner = manner(this);
    this.model = this.#manner.models[0];
    /** Resolves when the process has ended. */
    this.gone = new Promise((resolve) => socket.on('close', () => resolve((this.isGone = true))));
  }

  /** Waits for the next turn, and gives its prompt. */
  async turn() {
    this.#openTurn = await this.#turns.take();
    return this.#openTurn.params.prompt.map((block) => block.text).join('');
  }

  /** Ends the turn with a message, or with none. */
  async end(text, result = {}) {
    if (text !== undefined)
      await this.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    await this.#send({ id: this.#openTurn.id, result: { stopReason: 'end_turn', ...result } });
  }

  /**
   * Gives a function that ends the turn, by way of a named pipe that the agent can see. It works while the engine is
   * frozen, unlike other orders, which the engine carries into the sandbox.
   */
  async prepareEnd(text, fifo) {
    await this.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
    await this.order('writeAt', {
      fifo,
      text: lineOf({ id: this.#openTurn.id, result: { stopReason: 'end_turn' } }),
    });
    return () => writeFile(fifo, '').then(() => readFile(fifo));
  }

  /** Waits for the next turn and ends it. Gives its prompt. */
  async report(text) {
    const prompt = await this.turn();
    await this.end(text);
    return prompt;
  }

  /** Ends the turn with a JSON-RPC error. */
  fail(code, data) {
    return this.#send({ id: this.#openTurn.id, error: { code, message: 'The puppet failed.', data } });
  }

  update(update) {
    return this.#send({ method: 'session/update', params: { sessionId: this.session, update } });
  }

  /** Whether the engine grants the tool call. */
  async askPermission(toolCall) {
    const id = randomUUID();
    const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }));
    const params = {
      sessionId: this.session,
      toolCall: { toolCallId: id, title: 'A step', ...toolCall },
      options,
    };
    await this.#send({ id, method: 'session/request_permission', params });
    return (await this.#replies.take((reply) => reply.id === id)).result.outcome.optionId === 'allow_once';
  }

  /** Calls an engine tool. A refusal comes back as `{ error }`. */
  async call(name, input = {}) {
    const result = await (await this.mcp()).callTool({ name, arguments: input });
    return result.isError ? { error: result.content[0].text } : result.structuredContent;
  }

  async delegate(role, prompt = `A brief for ${role}.`) {
    const { task, error } = await this.call('delegate_task', { role, prompt });
    if (error) throw new Error(error);
    return task;
  }

  get endpoint() {
    return {
      url: this.#server.url,
      headers: Object.fromEntries(this.#server.headers.map((h) => [h.name, h.value])),
    };
  }

  async mcp() {
    if (this.#client) return this.#client;
    const client = new Client({ name: 'puppet', version: '0' });
    const { url, headers } = this.endpoint;
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    return (this.#client = client);
  }

  /** Runs a shell script as the agent. Gives `{ ok, stdout, stderr }`. */
  sh(script) {
    return this.order('sh', script);
  }

  /** One of the orders in puppet.mjs. Resolves with undefined if the process ends first. */
  async order(order, value) {
    const id = randomUUID();
    this.#socket.write(`${JSON.stringify({ id, order, value })}\n`);
    return (await Promise.race([this.#replies.take((reply) => reply.id === id), this.gone])).result;
  }

  hear({ acp, ...reply }) {
    if (acp?.method === undefined) return this.#replies.push(acp ?? reply);
    this.received.push(acp);
    if (this.#manner.mute || acp.id === undefined) return;
    if (acp.method !== 'session/prompt') void this.#send({ id: acp.id, ...this.#answer(acp) });
    else if (this.#manner.stubborn || !ONLY_MEMBERS_MISSED.test(acp.params.prompt[0].text))
      this.#turns.push(acp);
    else void this.#giveReason(acp);
  }

  /** Most tests are not about the team. Their root says so when it is sent back, and its report stands. */
  async #giveReason({ id }) {
    await this.call('submit_result', { outcome: 'success', alone: 'The test needs no member.' });
    await this.#send({ id, result: { stopReason: 'end_turn' } });
  }

  #answer({ method, params }) {
    if (method === 'initialize') {
      return {
        result: {
          protocolVersion: 1,
          agentCapabilities: { loadSession: true, mcpCapabilities: { http: true } },
        },
      };
    }
    // An agent's profile may make further requests, such as to log in.
    if (!/^session\/(new|load|set_config_option)$/.test(method)) return { result: {} };
    if (method === 'session/load' && this.#manner.forgets)
      return { error: { code: -32002, message: 'No such session.' } };
    if (method === 'session/set_config_option') {
      this[params.configId] =
        params.configId === 'model' ? (this.#manner.confirms ?? params.value) : params.value;
    } else {
      [this.#server] = params.mcpServers;
      this.loaded = method === 'session/load';
      this.session = params.sessionId ?? randomUUID();
    }
    const { models, efforts } = this.#manner;
    const configOptions = [
      select('model', 'model', models, this.model),
      select('effort', 'thought_level', efforts, this.effort),
    ].filter(({ options }) => options.length > 0);
    return { result: { sessionId: this.session, configOptions } };
  }

  #send(message) {
    return this.order('write', lineOf(message));
  }
}

function lineOf(message) {
  return `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
}

function select(id, category, values, currentValue = values[0]) {
  return {
    id,
    name: id,
    category,
    type: 'select',
    currentValue,
    options: values.map((value) => ({ value, name: value })),
  };
}
