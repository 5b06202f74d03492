import type { NewSessionRequest } from '@agentclientprotocol/sdk/unstable';
import type { Connection } from '../acp/connection.ts';
import { initialize } from '../acp/initialize.ts';
import { configState, newSession, type Capabilities, type ConfigState } from '../acp/schemas.ts';
import { AgentError, SessionLost } from '../agent-error.ts';
import type { ConversationOptions } from '../conversation.ts';
import type { Setup } from '../profiles/profile.ts';
import { toolServer } from './tool-server.ts';

export interface StartedSession extends ConfigState {
  sessionId: string;
  resumed: boolean;
  /** The instructions, if the agent takes no system prompt. */
  forPrompts: string;
}

export async function startSession(
  connection: Connection,
  options: ConversationOptions,
  setup: Setup,
): Promise<StartedSession> {
  const session = await openSession(connection, options, setup);
  const { sessionId } = session;
  const { mode, title } = setup;
  if (mode !== undefined)
    await connection.request('session/set_mode', { sessionId, modeId: mode }, configState);
  if (title !== undefined && !session.resumed)
    await connection.request('session/set_title', { sessionId, title }, configState);
  return session;
}

async function openSession(
  connection: Connection,
  options: ConversationOptions,
  { clientMeta, sessionMeta, sessionCwd, provides: gives }: Setup,
): Promise<StartedSession> {
  const { cwd, resume, tools } = options;
  const instructions = gives?.instructions ? '' : options.instructions;
  const capabilities = await initialize(connection, clientMeta);
  const request: NewSessionRequest = {
    cwd: sessionCwd ?? cwd,
    mcpServers: gives?.tools ? [] : [toolServer(tools, capabilities)],
    _meta: sessionMeta,
  };
  if (capabilities.sessionCapabilities?.systemPrompt && instructions !== '') {
    request.systemPrompt = { mode: 'append', content: [{ type: 'text', text: instructions }] };
  }
  const forPrompts = request.systemPrompt ? '' : instructions;

  const method = resumeMethodOf(capabilities);
  if (resume === undefined || method === undefined) {
    return {
      ...(await connection.request('session/new', request, newSession)),
      resumed: false,
      forPrompts,
    };
  }
  try {
    const state = await connection.request(method, { ...request, sessionId: resume }, configState);
    return { ...state, sessionId: resume, resumed: true, forPrompts };
  } catch (error) {
    // After a refused login or an outage the session may still be good, so it is kept.
    const lost =
      error instanceof AgentError &&
      ['rejected', 'context-full', 'crashed', 'flooded'].includes(error.failure.kind);
    throw lost ? new SessionLost(error.message) : error;
  }
}

function resumeMethodOf(capabilities: Capabilities): 'session/load' | 'session/resume' | undefined {
  if (capabilities.loadSession) return 'session/load';
  return capabilities.sessionCapabilities?.resume ? 'session/resume' : undefined;
}
