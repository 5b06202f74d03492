import { checkDocument, readDocument, toPointer, type JsonDocument, type Rejected } from '@farero/base';
import { placeOf, rejectAt, type Findings } from '../findings.ts';
import { readBytes } from '../tree/read-file.ts';
import { exists, type Tree } from '../tree/tree.ts';
import type { McpServer } from './mcp.schema.ts';
import { validateMcpFile, validateMcpServer } from './mcp.validators.ts';
import { findRemoteFault, findStdioFault } from './server-rules.ts';

const FILE = 'mcp.json';

/** A fault in the file disables every server, and a fault in an entry only that one. */
export async function readMcpServers(tree: Tree, findings: Findings): Promise<Record<string, McpServer>> {
  if (!exists(tree, FILE)) return {};
  const read = await readBytes(tree, FILE);
  const file = read.ok ? readDocument(read.bytes, validateMcpFile, { file: FILE }) : read;
  if (!file.ok) {
    findings.addAsWarnings(file.diagnostics, 'All MCP servers are disabled.');
    return {};
  }

  const servers = new Map<string, McpServer>();
  for (const name of Object.keys(file.value.mcpServers)) {
    const server = readServer(file.document, name, tree);
    if (server.ok) servers.set(name, server.value);
    else findings.skip('mcpServer', name, server.diagnostics);
  }
  return Object.fromEntries(servers);
}

export function readServer(
  document: JsonDocument,
  name: string,
  tree: Tree,
): { ok: true; value: McpServer } | Rejected {
  const entry = ['mcpServers', name];
  const checked = checkDocument(document, validateMcpServer, toPointer(entry));
  if (!checked.ok) return checked;

  const server = checked.value;
  const fault = server.type === 'stdio' ? findStdioFault(server, tree) : findRemoteFault(server);
  if (fault === undefined) return checked;
  const { at, ...problem } = fault;
  return rejectAt(placeOf(document, [...entry, ...at]), { code: 'invalid-server', ...problem });
}
