import { define } from '../common-fields.ts';
import type { AgentDefinition } from '../definition.ts';
import type { Markdown } from '../markdown.ts';
import { editToolsIn, toolsIn } from '../tools.ts';

export const GEMINI_EDIT_TOOLS = /^(write_file|replace)$/;

/** A Gemini CLI subagent. */
export function readGeminiAgent({ fields, body }: Markdown): AgentDefinition {
  if (fields.peek('kind') === 'local') fields.take('kind');
  const granted = editToolsIn(toolsIn(fields.peek('tools')), GEMINI_EDIT_TOOLS);
  return define(fields, { instructions: body, mayEdit: granted.length > 0, toolKeys: ['tools'] });
}
