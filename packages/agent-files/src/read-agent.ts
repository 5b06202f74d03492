import { CLIENT_NAMES, CLIENTS, type Client } from './clients.ts';
import { reject, type AgentDefinition, type Read } from './definition.ts';
import { isMap, type Fields } from './fields.ts';
import { readClaudeAgent } from './formats/claude.ts';
import { readCodexAgent } from './formats/codex.ts';
import { readCopilotAgent } from './formats/copilot.ts';
import { GEMINI_EDIT_TOOLS, readGeminiAgent } from './formats/gemini.ts';
import { readOpencodeAgent } from './formats/opencode.ts';
import { parseMarkdown, type Markdown } from './markdown.ts';
import { editToolsIn } from './tools.ts';

type MarkdownClient = Exclude<Client, '.codex'>;

const READERS: Record<MarkdownClient, (markdown: Markdown) => AgentDefinition> = {
  '.claude': readClaudeAgent,
  '.opencode': readOpencodeAgent,
  '.gemini': readGeminiAgent,
  '.github': readCopilotAgent,
};
/** The other clients take a file with no frontmatter for notes. */
const FRONTMATTER_IS_OPTIONAL = new Set<Client>(['.opencode', '.github']);

export function readAgent(client: Client, text: string, file: string): Read<AgentDefinition> {
  if (client === '.codex') return readCodexAgent(text, file);
  const parsed = parseMarkdown(text, file);
  if (!parsed.ok) return parsed;
  const { hasFrontmatter, fields } = parsed.value;
  if (!hasFrontmatter && !FRONTMATTER_IS_OPTIONAL.has(client)) {
    const fix = 'Start it with a name and a description, between two --- lines.';
    return reject(file, { message: 'The file has no frontmatter.', fix });
  }
  const off = ['disable', 'disabled'].find((key) => fields.take(key) === true);
  if (off !== undefined)
    return reject(file, { message: 'The agent is switched off.', fix: `Remove "${off}: true".` });
  if (fields.peek('kind') === 'remote')
    return reject(file, { message: 'The agent runs on another server.', fix: 'Choose a local agent.' });
  return { ok: true, value: READERS[client](parsed.value) };
}

/** Reads a file that may be anywhere, and may be plain text. Undefined if it is no agent file. */
export function readIfAgent(text: string, file: string): Read<AgentDefinition> | undefined {
  if (/\.toml$/i.test(file))
    return /^[ \t]*developer_instructions\b/m.test(text) ? readCodexAgent(text, file) : undefined;
  const placed = CLIENT_NAMES.find(
    (client) =>
      client !== '.codex' && CLIENTS[client].folders.some((folder) => `/${file}`.includes(`/${folder}/`)),
  );
  const parsed = parseMarkdown(text, file);
  // Plain Markdown can start with a rule, which looks like broken frontmatter.
  if (!parsed.ok)
    return placed || /^\s*---\s+(name|description|tools|model):/.test(text) ? parsed : undefined;
  const { hasFrontmatter, fields } = parsed.value;
  const client = hasFrontmatter ? (placed ?? guessClient(fields, file)) : undefined;
  return client && readAgent(client, text, file);
}

function guessClient(fields: Fields, file: string): MarkdownClient | undefined {
  const tools = fields.peek('tools');
  // Only VS Code has tools such as `edit/editFiles`.
  if (/\.agent\.md$/i.test(file) || editToolsIn(tools, /^edit(\/|files)/).length > 0) return '.github';
  if (isMap(tools) || ['permission', 'permissions', 'mode'].some((key) => fields.has(key)))
    return '.opencode';
  if (editToolsIn(tools, GEMINI_EDIT_TOOLS).length > 0) return '.gemini';
  const isAgent =
    fields.has('tools') || fields.has('model') || (fields.has('name') && fields.has('description'));
  return isAgent ? '.claude' : undefined;
}
