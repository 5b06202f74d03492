import { PROTOCOL_VERSION } from '@agentclientprotocol/sdk/unstable';
import { engineVersion } from '@farero/base';
import { AgentError } from '../agent-error.ts';
import type { Connection } from './connection.ts';
import { initializeResponse, type Capabilities } from './schemas.ts';

export async function initialize(
  connection: Connection,
  clientMeta?: Record<string, unknown>,
): Promise<Capabilities> {
  const { protocolVersion, agentCapabilities } = await connection.request(
    'initialize',
    {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: 'farero', version: engineVersion },
      clientCapabilities: {
        // The engine would do these on the agent's behalf, outside its sandbox.
        fs: { readTextFile: false, writeTextFile: false },
        terminal: false,
        // Without `notices` and `compaction`, agents send these as if they were the model's messages and tool calls.
        session: { configOptions: { boolean: {} }, notices: {}, compaction: {} },
        _meta: clientMeta,
      },
    },
    initializeResponse,
  );
  if (protocolVersion === PROTOCOL_VERSION) return agentCapabilities ?? {};
  const message = `The agent speaks ACP version ${protocolVersion}, and farero speaks version ${PROTOCOL_VERSION}.`;
  throw new AgentError({ kind: 'crashed', message });
}
