import { own, parseDocument, type JsonDocument } from '@farero/base';
import {
  exists,
  fillPlaceholders,
  placeholdersOf,
  readBytes,
  readServer,
  type McpServer,
} from '@farero/manifest';
import { Fields, isMap } from '../fields.ts';
import { declaredPaths, notRun, type Plugin } from './plugin.ts';

const FILE = '.mcp.json';
const PLUGIN_FOLDERS = { CLAUDE_PLUGIN_ROOT: '${PLUGIN_ROOT}', CLAUDE_PLUGIN_DATA: '${PLUGIN_DATA}' };

/** The servers of `.mcp.json` and of the manifest, respelt in the portable format and checked by its rules. */
export async function readServers(plugin: Plugin): Promise<Record<string, McpServer>> {
  const { findings, tree } = plugin;
  const servers = new Map<string, McpServer>();
  for (const [name, { file, fields }] of await findDeclarations(plugin)) {
    const server = respell(toPortable(fields), plugin.fields.peek('userConfig'));
    if (JSON.stringify(server).includes('${CLAUDE_PROJECT_DIR')) {
      findings.addComponent('mcpServer', name, 'It needs CLAUDE_PROJECT_DIR, which only Claude Code sets.');
      continue;
    }
    const url = typeof server.url === 'string' ? server.url : undefined;
    const checked = { ...server, ...(url !== undefined && { url: sampleUrl(url) }) };
    const document: JsonDocument = { file, value: { mcpServers: { [name]: checked } }, lineOf: () => 1 };
    const read = readServer(document, name, tree);
    if (read.ok) servers.set(name, { ...read.value, ...(url !== undefined && { url }), usesDefaults: true });
    else {
      // The respelt server has no lines, so the message names it.
      const diagnostics = read.diagnostics.map(({ line: _, ...one }) => ({
        ...one,
        message: `${name}: ${one.message}`,
      }));
      findings.skip('mcpServer', name, diagnostics);
    }
    for (const key of ['oauth', 'headersHelper'].filter((one) => fields.has(one)))
      notRun(plugin, `${key} of ${name}`, 'A server logs in only with a key in its headers.');
  }
  return Object.fromEntries(servers);
}

/** By name. A later declaration overrides an earlier one. */
async function findDeclarations(plugin: Plugin): Promise<Map<string, { file: string; fields: Fields }>> {
  const { tree, findings, fields, document } = plugin;
  const declared = fields.peek('mcpServers');
  const found = new Map<string, { file: string; fields: Fields }>();
  const add = (file: string, value: unknown): void => {
    const entries = isMap(value) && isMap(value.mcpServers) ? value.mcpServers : value;
    for (const [name, entry] of Object.entries(isMap(entries) ? entries : {}))
      if (isMap(entry)) found.set(name, { file, fields: new Fields(entry) });
  };
  for (const file of [
    ...(exists(tree, FILE) ? [FILE] : []),
    ...declaredPaths(plugin, 'mcpServers', declared),
  ]) {
    const read = await readBytes(tree, file);
    const parsed = read.ok ? parseDocument(read.bytes, { file }) : read;
    if (parsed.ok) add(file, parsed.document.value);
    else findings.addAsWarnings(parsed.diagnostics, 'Its MCP servers are disabled.');
  }
  for (const inline of [declared].flat()) add(document.file, inline);
  return found;
}

function toPortable(fields: Fields): Record<string, unknown> {
  const type = fields.text('type') ?? (fields.has('url') ? 'http' : 'stdio');
  if (type !== 'stdio')
    return {
      type: type === 'http' ? 'streamable-http' : type,
      url: fields.peek('url'),
      headers: fields.peek('headers'),
    };
  const [command, env] = [fields.text('command'), fields.peek('env') ?? {}];
  return {
    type,
    command: command && withDefaults(command.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}\//, './')),
    args: fields.peek('args'),
    env: isMap(env) ? { ...PLUGIN_FOLDERS, ...env } : env,
    cwd: fields.peek('cwd'),
  };
}

function withDefaults(text: string): string {
  return fillPlaceholders(text, {}, { usesDefaults: true });
}

/** The address with its defaults, and a stand-in for each other key. It is checked again when the keys are filled in. */
function sampleUrl(url: string): string {
  const known = withDefaults(url).replace(/^\$\{\w+\}/, 'https://localhost');
  return fillPlaceholders(known, Object.fromEntries(placeholdersOf(known).map(({ name }) => [name, '1'])));
}

/** The plugin's folders get their portable names, and an option such as `${user_config.NAME}` becomes the key NAME. */
function respell(server: Record<string, unknown>, options: unknown): Record<string, unknown> {
  const toKey = (_: string, name: string): string => {
    const option = isMap(options) ? own(options, name) : undefined;
    const fallback = isMap(option) ? option.default : undefined;
    const isPlain =
      typeof fallback === 'string' || typeof fallback === 'number' || typeof fallback === 'boolean';
    return isPlain ? `\${${name}:-${String(fallback)}}` : `\${${name}}`;
  };
  return JSON.parse(JSON.stringify(server), (_, value: unknown) =>
    typeof value === 'string'
      ? value
          .replace(/\$\{user_config\.(\w+)\}/g, toKey)
          .replace(/\$\{CLAUDE_(?=PLUGIN_(ROOT|DATA)\})/g, '${')
      : value,
  ) as Record<string, unknown>;
}
