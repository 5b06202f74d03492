import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export async function connectToEngine(
  name: string,
  url: string,
  headers: Record<string, string>,
): Promise<Client> {
  const client = new Client({ name, version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return client;
}
