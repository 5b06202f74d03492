import { define } from '../common-fields.ts';
import type { AgentDefinition } from '../definition.ts';
import type { Markdown } from '../markdown.ts';
import { grantedEditTools } from '../tools.ts';

export const GEMINI_EDIT_TOOLS = /^(write_file|replace)$/;

/** A Gemini CLI subagent. */
export function readGeminiAgent({ fields, body }: Markdown): AgentDefinition {
  if (fields.peek('kind') === 'local') fields.take('kind');
  const granted = grantedEditTools(fields.peek('tools'), GEMINI_EDIT_TOOLS);
  const title = fields.text('display_name');
  const definition = define(fields, { instructions: body, mayEdit: granted.length > 0, toolKeys: ['tools'] });
  return { ...definition, title: title ?? definition.title };
}
