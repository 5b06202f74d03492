import { define } from '../common-fields.ts';
import type { AgentDefinition } from '../definition.ts';
import type { Markdown } from '../markdown.ts';
import { editToolsIn, toolsIn } from '../tools.ts';

export const CLAUDE_EDIT_TOOLS = /^(edit|write|multiedit|notebookedit)$/;

/** A Claude Code subagent. */
export function readClaudeAgent({ fields, body }: Markdown): AgentDefinition {
  const denied = editToolsIn(toolsIn(fields.peek('disallowedTools')), CLAUDE_EDIT_TOOLS);
  const granted = editToolsIn(toolsIn(fields.peek('tools')), CLAUDE_EDIT_TOOLS);
  // No permission mode grants anything, but this one forbids editing.
  const onlyPlans = fields.peek('permissionMode') === 'plan' && fields.take('permissionMode') !== undefined;
  return define(fields, {
    instructions: body,
    mayEdit: !onlyPlans && granted.some((tool) => !denied.includes(tool)),
    toolKeys: ['tools', 'disallowedTools'],
    effortKeys: ['effort'],
  });
}
