import { define } from '../common-fields.ts';
import type { AgentDefinition } from '../definition.ts';
import type { Markdown } from '../markdown.ts';
import { grantedEditTools } from '../tools.ts';

/** GitHub's alias `edit` with its synonyms, then VS Code's tool set `edit` and the older names of its tools. */
const EDIT_TOOLS = /^(edit|write|multiedit|notebookedit|edit\/.+|editfiles|editnotebook|createfile)$/;

/** A GitHub Copilot custom agent. */
export function readCopilotAgent({ fields, body }: Markdown): AgentDefinition {
  const granted = grantedEditTools(fields.peek('tools'), EDIT_TOOLS);
  return define(fields, { instructions: body, mayEdit: granted.length > 0, toolKeys: ['tools'] });
}
