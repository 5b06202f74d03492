import { FareroError, messageOf } from '@farero/base';
import type { Home, Text } from '@farero/store';
import type { Client } from '@temporalio/client';
import type { ClientConnectConfig } from '@temporalio/envconfig';
import { toPieces } from './mirror/pieces.ts';
import { MESSAGE_SIGNAL, TASK_QUEUE, WORKFLOW_ID_PREFIX, type Message } from './protocol.ts';
import { loadSdk } from './sdk.ts';

/** A connection to the server that Temporal's own settings name. */
export class Server {
  readonly home: Home;
  readonly client: Client;
  readonly options: ClientConnectConfig['connectionOptions'];

  static async connect(home: Home): Promise<Server> {
    const { Client, Connection } = loadSdk(home, 'client');
    let options: Server['options'] = {};
    try {
      const config = loadSdk(home, 'envconfig').loadClientConnectConfig();
      options = config.connectionOptions;
      // A page of history is counted in events, and may hold many pieces of a long report.
      const channelArgs = { 'grpc.max_receive_message_length': -1 };
      const connection = await Connection.connect({ ...options, channelArgs, connectTimeout: '5 s' });
      const client = new Client({ connection, namespace: config.namespace });
      await client.workflowService
        .describeNamespace({ namespace: client.options.namespace })
        .catch(async (error: unknown) => {
          await connection.close();
          throw error;
        });
      return new Server(home, client, options);
    } catch (error) {
      throw unreachable(options, error);
    }
  }

  private constructor(home: Home, client: Client, options: Server['options']) {
    this.home = home;
    this.client = client;
    this.options = options;
  }

  /** Sends one signal for each piece of the texts, with the message in the last. */
  async send(run: string, message: Message, texts: Text[] = []): Promise<void> {
    const handle = this.client.workflow.getHandle(WORKFLOW_ID_PREFIX + run);
    const pieces = texts.flatMap(toPieces);
    for (const piece of pieces.slice(0, -1)) await handle.signal(MESSAGE_SIGNAL, { id: '', pieces: [piece] });
    await handle.signal(MESSAGE_SIGNAL, { ...message, pieces: pieces.slice(-1) });
  }

  async warnIfNoWorker(onWarning?: (text: string) => void): Promise<void> {
    const { pollers } = await this.client.workflowService.describeTaskQueue({
      namespace: this.client.options.namespace,
      taskQueue: { name: TASK_QUEUE },
    });
    if (pollers.length === 0)
      onWarning?.('No worker is connected, so nothing moves yet. Start one: farero worker');
  }

  /** Reports the SDK's connection errors as `temporal-unavailable`. */
  explain(error: unknown): unknown {
    const { ServiceError, isGrpcServiceError } = loadSdk(this.home, 'client');
    return error instanceof ServiceError || isGrpcServiceError(error)
      ? unreachable(this.options, error)
      : error;
  }

  async close(): Promise<void> {
    await this.client.connection.close();
  }
}

function unreachable({ address = 'localhost:7233' }: Server['options'], cause: unknown): FareroError {
  const said = messageOf((cause instanceof Error && cause.cause) || cause);
  return new FareroError(
    'unavailable',
    'temporal-unavailable',
    `The Temporal server at ${address} cannot be used: ${said}`,
    {
      hint: 'Check that it is up, and TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE, and the TLS and API key variables.',
      cause,
    },
  );
}
